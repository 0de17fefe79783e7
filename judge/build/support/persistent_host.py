"""A warm worker imports the module once, so that a batch has only this to do."""

from _judge_persistent import main

main()
