"""Take many repositories from a plan to one pull request each."""
