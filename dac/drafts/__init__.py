"""A draft's claims and links. Knows nothing of what the links lead to."""
