"""A warm worker imports the module once, so that a run has only this to do."""

from _judge_function import main

main()
