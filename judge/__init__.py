"""A local judge for competitive programming.

    report = judge.run("a.py", cases="tests")
    assert report.ok, str(report)

The names in `__all__` are the whole public API. docs/api.md describes them.
"""

__version__ = "0.3.0"

__all__ = [
    "CaseReport",
    "Counterexample",
    "JudgeError",
    "ProblemReport",
    "Report",
    "Session",
    "SolverReport",
    "Source",
    "StartUpReport",
    "Verdict",
    "bench",
    "exhaust",
    "fuzz",
    "run",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api.functions import bench, exhaust, fuzz, run
    from judge.api.results import (
        CaseReport,
        Counterexample,
        ProblemReport,
        Report,
        SolverReport,
        StartUpReport,
    )
    from judge.api.session import Session
    from judge.api.sources import Source
    from judge.model.errors import JudgeError
    from judge.model.verdict import Verdict
else:
    # The API is imported on first use, so that `judge --help` does not wait for it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'judge' has no attribute '{name}'")
        from judge.api import functions, results, session, sources
        from judge.model import errors, verdict

        modules = functions, results, session, sources, errors, verdict
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
