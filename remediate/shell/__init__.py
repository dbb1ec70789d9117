"""Shell text to simple commands, and what the catalogue says of each."""
