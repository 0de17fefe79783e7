"""The command line: arguments, wiring and exit statuses."""
