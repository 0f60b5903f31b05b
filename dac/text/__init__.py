"""Formats as a reader sees them: prose with offsets, sentences and words. Knows no verdicts."""
