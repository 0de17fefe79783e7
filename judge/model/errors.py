"""The ways in which judging can fail without any solver being at fault."""


class JudgeError(Exception):
    """Wrong usage, a bad file or a failing machine. The message is shown to the user as it is."""


def describe_error(error: Exception | str) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class BrokenProblem(JudgeError):
    """The problem's own checker, generator, validator or reference failed: the verdict JE."""

    input: bytes | None = None  # the generated input that it failed on
    cause = ""  # the message, without that input
    is_limit = False  # it only ran out of time or memory


class OutOfTime(Exception):
    """The time for a search, or for one of its steps, has ended."""


class NotApplicable(Exception):
    """The problem lacks something that this command needs. Its message says what."""


class Interrupted(Exception):
    """The user asked the judge to stop."""
