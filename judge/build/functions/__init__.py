"""The adapter that turns a function solver into a program that reads stdin and writes stdout."""
