"""The report in a terminal or a pipe. Only this package imports rich."""
