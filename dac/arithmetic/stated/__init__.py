"""Calculations that a draft states. One is wrong only if no fair reading makes it right."""
