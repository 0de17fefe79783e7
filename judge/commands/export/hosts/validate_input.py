"""An exported package's input validator: `[subtask=N] < INPUT`. It exits with 42 or 43."""

import pickle
import sys
from pathlib import Path
from types import ModuleType
from zipfile import ZipFile

from judge.spec.model import analysed
from judge.spec.reading import why_illegal
from judge.spec.strictness import first_fault, why_untidy

LIBRARY = Path(__file__).absolute().parent


class Absent:
    """Stands in for Hypothesis and for `judge.strategy`, with which inputs.py only makes inputs."""

    def __getattr__(self, name: str) -> "Absent":
        return self

    def __call__(self, *_: object, **__: object) -> "Absent":
        return self

    __or__ = __getitem__ = __call__


def why_invalid(path: Path, text: bytes) -> str:
    """By `validate` in inputs.py."""
    absent, module = Absent(), ModuleType("inputs")
    sys.modules.update(dict.fromkeys(("hypothesis", "hypothesis.strategies"), absent))  # type: ignore[arg-type]
    sys.modules["inputs"], module.__file__ = module, str(path)
    vars(sys.modules["judge"]).update(strategy=absent)
    sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    try:
        return "validate returned False" * (module.validate(text.decode()) is False)
    except ValueError as error:
        return str(error) or "validate raised ValueError"


def cause_of_refusal(text: bytes) -> str:
    specs, faults = pickle.loads(ZipFile(LIBRARY).read("settings.pickle"))
    if specs:
        if LIBRARY.with_name("input.spec").read_bytes() != specs[""][0].encode():
            sys.exit("input.spec is only a copy to read; change the problem, and export it again")
        spec = analysed(*specs[next((word for word in sys.argv[1:] if word in specs), "")])
        if cause := why_illegal(spec, text) or why_untidy(spec, text):
            return cause
    inputs = LIBRARY.with_name("inputs.py")
    return first_fault(text, faults) or (why_invalid(inputs, text) if inputs.exists() else "")


if cause := cause_of_refusal(sys.stdin.buffer.read()):
    print(cause, file=sys.stderr)
sys.exit(43 if cause else 42)
