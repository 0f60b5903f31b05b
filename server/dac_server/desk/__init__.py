"""`dac serve`: one folder of drafts, for a team with browsers."""
