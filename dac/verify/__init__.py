"""The fact-checking task: divide, judge, merge."""
