"""The guard that runs before each shell command. Standard library only, Python 3.9 or later."""
