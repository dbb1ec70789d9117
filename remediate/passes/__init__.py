"""The passes. Facts in, a decision out: none writes a file."""
