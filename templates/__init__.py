"""Every text that remediate writes into a user's files."""
