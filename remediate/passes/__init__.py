"""The passes. Each is pure: facts in, a decision out."""
