"""How the reports show `fuzz`."""

from judge.reporting.fuzzing_view import FuzzingView
from judge.workflows.fuzzing.result import Fuzzing


class FuzzView(FuzzingView[Fuzzing]):
    template = "fuzz.html"
    terminal = "judge.commands.fuzz.terminal"

    @classmethod
    def fuzzing_of(cls, outcome: Fuzzing) -> Fuzzing:
        return outcome


VIEW = FuzzView
