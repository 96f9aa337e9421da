"""One turn from start to end: recall, understand, commit, reply."""
