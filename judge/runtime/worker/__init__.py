"""The small process that starts, watches and cleans up after one program, run after run.

It may run on the solver's own interpreter, where the judge is not installed, so it imports
nothing from outside this folder but the lightest standard modules: whatever it holds makes
every fork slower.
"""
