"""The command line: it parses arguments, prints events and returns an exit status."""
