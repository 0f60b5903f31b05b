"""Reviewers' decisions: the log that keeps them and the anchors that hold them."""
