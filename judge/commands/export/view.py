"""`export` has nothing to show but solvers on cases."""

from judge.reporting.view import View

VIEW = View
