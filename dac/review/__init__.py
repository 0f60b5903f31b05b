"""Reviewers' decisions: the log that keeps them and the anchors that hold them.

`Checker.review(plan)` gives a `Review`, which records, undoes and looks up decisions.
"""

from dac.review.choice import Choice, Shown, Standing
from dac.review.log import log_path
from dac.review.renames import reattach, strays
from dac.review.review import Review
from dac.review.reviewer import default_reviewer

__all__ = [
    "Choice",
    "Review",
    "Shown",
    "Standing",
    "default_reviewer",
    "log_path",
    "reattach",
    "strays",
]
