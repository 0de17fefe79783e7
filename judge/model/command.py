"""What the command line and the API need to know of a command, before they run it."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple


class Section(Enum):
    """Options that commands take together. The value is its title in the help."""

    GENERAL = "options"
    LIMITS = "limits (used as given, with no language's allowance)"
    CHECKING = "checking"
    BUILDING = "building"
    RUNNING = "running"
    INPUTS = "inputs"


JUDGING = Section.GENERAL, Section.LIMITS, Section.CHECKING, Section.BUILDING, Section.RUNNING


class Command(NamedTuple):
    name: str
    purpose: str = ""
    examples: tuple[str, ...] = ()
    takes: tuple[Section | str, ...] = ()  # whole sections of options, and single ones by name
    without: tuple[str, ...] = ()  # options of those sections that it does not take
    help: Mapping[str, str] = {}  # for the options that mean something else here
    prints_text: bool = False  # its result is a text about one problem, and it judges nothing
    uses_fork_servers: bool = False  # for C and C++, as it runs very many inputs
    starts_a_debugger: bool = False  # on one solver, which need not belong to a problem
    has_destination: bool = False  # its last operand names what it writes
    leads_to_explain: bool = False  # it ends a failure with that command
    searches_subtasks: bool = False  # a partial solver is searched in those that it passes
    audits_subtasks: bool = False  # each is worked on, after the whole problem
    takes_cluster: bool = False
    reuses_results: bool = True

    def module(self, name: str) -> str:
        """In its folder. Only the command that runs is imported."""
        return f"judge.commands.{self.name}.{name}"
