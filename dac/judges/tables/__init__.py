"""What the sources' tables say about a claim: cells looked up, and sums worked out, by code."""
