"""Reports written out for people and programs."""
