"""What a skill does: its actions, its gates, its callers and its class."""
