"""A folder for each command, with all that is particular to it.

- `__init__.py` has its COMMAND: its name, its help and the options that it takes.
- `workflow.py` has `execute`, which does the work for one problem, yields events and never prints.
- `result.py` has the type of what it finds beyond verdicts.
- `view.py` has its VIEW, which says how each report shows that.
- `terminal.py` and `NAME.html` draw it, where the table of solvers on cases will not do.
"""
