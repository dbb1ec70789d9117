"""Show in the real client, against a scripted model, which defences are in force."""
