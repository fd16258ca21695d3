"""Reviewers' verdicts: a log that is replayed over whatever the model finds in the same text."""
