"""Saving what a draft cites on the web into its evidence. No check ever calls this."""
