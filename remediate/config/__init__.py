"""What `remediate.toml` and the command line can set."""
