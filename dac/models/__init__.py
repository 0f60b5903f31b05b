"""Models on this machine: getting them, converting them, and scoring text with them."""
