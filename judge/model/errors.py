"""The ways in which judging can fail without any solver being at fault."""


class JudgeError(Exception):
    """Wrong usage, a bad file or a failing machine. The message is shown to the user as it is."""


class BrokenProblem(JudgeError):
    """The problem's own checker, generator, validator or reference failed: the verdict JE."""


class Interrupted(Exception):
    """The user asked the judge to stop."""
