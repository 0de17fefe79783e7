"""A spec under construction. It takes a rule only if every sample keeps to it."""

import re
from collections.abc import Sequence
from contextlib import suppress

from judge.inputs.infer.layout import Layout
from judge.model.search import Doubts
from judge.spec.errors import IllegalInput, SpecError
from judge.spec.instance import Instance
from judge.spec.layout import Field
from judge.spec.model import Spec, parse_spec
from judge.spec.reading import check, read_tokens, typed

GUESSED, NOT_UNDERSTOOD = "guessed", "not understood: "
_GUESSED_FORMAT = f"# The format is {GUESSED} from the samples."
_MAX_QUOTED = 300


class Draft:
    def __init__(self, layout: Layout, samples: Sequence[bytes]) -> None:
        """Raises SpecError or IllegalInput if the layout does not fit the samples."""
        self.layout = layout
        self.rules: dict[str, bool] = {}  # each with whether it is a guess
        self.not_understood: list[str] = []
        self.spec = self._parsed()
        self.format = self.spec  # without the rules; its fields are those of `tokens`
        self.tokens = [read_tokens(self.spec, sample) for sample in samples]

    def seen(self, name: str) -> list[str]:
        """Its values in all the samples, as they were written."""
        fields = [field for field in self.format.fields if field.name == name]
        return [
            str(value) for each in self.tokens for field in fields for value in each.columns[field]
        ]

    def fields(self, name: str) -> list[Field]:
        return [field for field in self.spec.fields if field.name == name]

    def instances(self, spec: Spec | None = None) -> list[Instance]:
        return [typed(each, spec or self.spec) for each in self.tokens]

    def add(self, *rules: str, is_guess: bool = False) -> bool:
        """Returns whether they were taken; it is all of them or none."""
        with suppress(SpecError, IllegalInput):
            spec = self._parsed(*rules)
            for instance in self.instances(spec):
                check(spec, instance)
            self.spec = spec
            self.rules |= {rule: is_guess for rule in rules if rule not in self.rules}
            return True
        return False

    def remove(self, rule: str) -> None:
        del self.rules[rule]
        self.spec = self._parsed()

    def quote(self, sentence: str) -> None:
        printable = "".join(sign if sign.isprintable() else " " for sign in sentence)
        self.not_understood.append(printable[:_MAX_QUOTED] + "..." * (len(printable) > _MAX_QUOTED))

    def text(self) -> str:
        lines = [_GUESSED_FORMAT] * self.layout.is_guessed
        lines += [*self.layout.lines, ""]
        lines += [rule + f"  # {GUESSED}" * is_guess for rule, is_guess in self.rules.items()]
        lines += [f"# {NOT_UNDERSTOOD}{quote}" for quote in dict.fromkeys(self.not_understood)]
        return "\n".join(lines).rstrip() + "\n"

    def _parsed(self, *more: str) -> Spec:
        return parse_spec("\n".join([*self.layout.lines, *self.rules, *more]), needs_bounds=False)


def doubts_of(spec: Spec) -> Doubts:
    """What the comments of an inferred spec admit."""
    guesses = tuple(re.findall(rf"(?m)^(.+)  # {GUESSED}$", spec.text))
    is_format_guessed = spec.text.startswith(_GUESSED_FORMAT)
    # An upper bound is a number or a name on the right of <=, or a length.
    limits = (rule for rule in guesses if re.search(r"[A-Za-z|]\w* <=? |\| = ", rule))
    return Doubts(
        unread=tuple(re.findall(rf"(?m)^# {NOT_UNDERSTOOD}(.*)", spec.text)),
        guesses=guesses,
        guessed_limits=tuple(limits),
        is_format_guessed=is_format_guessed,
    )
