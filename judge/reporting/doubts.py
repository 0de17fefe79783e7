"""The question that the user must answer before an input can be a case."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.model.results import FailingInput
from judge.model.search import Doubts
from judge.reporting.command_line import as_word

_MAX_SENTENCES, _MAX_GUESSES = 6, 6


class Question(NamedTuple):
    title: str
    conditions: Sequence[str]
    remedy: str
    command: str  # that makes it a case, if it was saved

    def lines(self) -> list[str]:
        items = (f"- {condition}" for condition in self.conditions)
        return [self.title, *items, self.remedy, *filter(None, [self.command])]


def conditions_of(doubts: Doubts) -> list[str]:
    """What an input must obey, beyond the rules that were read."""
    sentences = list(doubts.unread[:_MAX_SENTENCES])
    if more := len(doubts.unread[_MAX_SENTENCES:]):
        sentences.append(f"{more:,} more that the spec quotes")
    guesses = ["the format"] * doubts.is_format_guessed + list(doubts.guesses)
    if guesses:
        listed = "; ".join(guesses[:_MAX_GUESSES]) + "; ..." * bool(guesses[_MAX_GUESSES:])
        sentences.append(f"the problem's own rules, where these were guessed: {listed}")
    return sentences


def question_about(example: FailingInput) -> Question | None:
    if example.doubts is None:
        return None
    file, folder, command = example.case_file, example.case_folder, ""
    remedy = "If so, add it to the cases. It was not saved."
    if example.lacks_an_answer:
        remedy = f"If so, the solver {'has this fault' if example.is_undefined else 'is wrong'}."
    elif file and folder:
        remedy = "If so, this makes it a case:"
        command = move_command(f"{shlex.quote(as_word(file.with_suffix('')))}.*", folder)
    return Question(
        "Is this input legal? It must obey:", conditions_of(example.doubts), remedy, command
    )


def move_command(files: str, folder: Path) -> str:
    target = shlex.quote(f"{as_word(folder)}/")
    return f"mkdir -p {target} && " * (not folder.is_dir()) + f"mv {files} {target}"
