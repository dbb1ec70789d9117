"""Put reviewed changes on a branch or in the files, and take them back."""
