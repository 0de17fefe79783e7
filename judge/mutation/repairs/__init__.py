"""The operators that may mend a mistake. Each yields the edits of one node."""
