"""Run the passes, check their result, and make the diff."""
