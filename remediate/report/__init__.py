"""Show a plan: one module a format, over the views in `changes`, `alerts` and `layers`."""
