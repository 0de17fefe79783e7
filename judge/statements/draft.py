"""A spec under construction. It takes a rule only if every sample keeps to it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from judge.model.search import Doubts
from judge.spec.errors import IllegalInput, SpecError
from judge.spec.instance import Instance
from judge.spec.layout import Field
from judge.spec.model import Spec, parse_spec
from judge.spec.reading import check, read_tokens, typed
from judge.statements.format.layout import Layout

GUESSED, NOT_UNDERSTOOD = "guessed", "not understood: "
_GUESSED_FORMAT = f"# The format is {GUESSED} from the samples."
_MAX_QUOTED, _MAX_QUOTES, _MAX_RULES = 300, 20, 100


class Draft:
    def __init__(self, layout: Layout, samples: Sequence[bytes]) -> None:
        """Raises SpecError or IllegalInput if the layout does not fit the samples."""
        self.layout = layout
        self.rules: dict[str, str | None] = {}  # each with its sentence, or None for a guess
        self.not_understood: list[str] = []
        self.unplaced_bounds: list[str] = []  # each with {} for the field that it may be about
        self.spec = self._parsed()
        self.format = self.spec  # without the rules; its fields are those of `tokens`
        self.tokens = [read_tokens(self.spec, sample) for sample in samples]

    def seen(self, name: str) -> list[str]:
        """Its values in all the samples, as they were written."""
        fields = [field for field in self.format.fields if field.name == name]
        return [
            str(value) for each in self.tokens for field in fields for value in each.columns[field]
        ]

    def names_without_domain(self) -> list[str]:
        """Of the fields that the format does not tell to be true or false."""
        told = {field.name for field in self.format.fields if field.words}
        return [name for name in self.layout.names if name not in told]

    def fields(self, name: str) -> list[Field]:
        return [field for field in self.spec.fields if field.name == name]

    def instances(self, spec: Spec | None = None) -> list[Instance]:
        return [typed(each, spec or self.spec) for each in self.tokens]

    def add(self, *rules: str, source: str | None = "") -> bool:
        """Returns whether they were taken; it is all of them or none."""
        return self.add_domains(dict.fromkeys(rules, source))

    def guess(self, *rules: str) -> bool:
        return self.add(*rules, source=None)

    def add_domains(self, sources: Mapping[str, str | None]) -> bool:
        """Takes rules from several sentences at once, as no sample fits until all are there."""
        new = {rule: source for rule, source in sources.items() if rule not in self.rules}
        if len(self.rules) + len(new) > _MAX_RULES:
            return False
        with suppress(SpecError, IllegalInput):
            spec = self._parsed(*new)
            for instance in self.instances(spec):
                check(spec, instance)
            self.spec = spec
            self.rules |= new
            return True
        return False

    def remove(self, rule: str) -> None:
        del self.rules[rule]
        self.spec = self._parsed()

    def has_lower_bound(self, name: str) -> bool:
        """A count is never negative, but the statement may say that it can be 0."""
        word = rf"(?<![\w|]){re.escape(name)}(?![\w|])"
        pattern = re.compile(rf"<=? (\S+, )*{word}|{word}(, \S+)* (>=?|=|in) ")
        return any(pattern.search(rule) for rule in self.rules)

    def quote(self, sentence: str) -> None:
        self.not_understood.append(_as_comment(sentence))

    def text(self, *, with_sources: bool = False) -> str:
        lines = [_GUESSED_FORMAT] * self.layout.is_guessed
        lines += [*self.layout.lines, ""]
        for source, group in groupby(self.rules, key=self.rules.get):
            if source and with_sources:
                lines += ["", f"# {_as_comment(source)}"][not lines[-1] :]
            elif with_sources and lines[-1]:
                lines.append("")
            lines += (rule + f"  # {GUESSED}" * (source is None) for rule in group)
        quotes = list(dict.fromkeys(self.not_understood))
        if quotes[_MAX_QUOTES:]:
            quotes[_MAX_QUOTES - 1 :] = [f"{len(quotes) - _MAX_QUOTES + 1} more sentences"]
        lines += [f"# {NOT_UNDERSTOOD}{quote}" for quote in quotes]
        return "\n".join(lines).rstrip() + "\n"

    def _parsed(self, *more: str) -> Spec:
        return parse_spec("\n".join([*self.layout.lines, *self.rules, *more]), needs_bounds=False)


def _as_comment(sentence: str) -> str:
    printable = "".join(sign if sign.isprintable() else " " for sign in sentence[:_MAX_QUOTED])
    return printable + "..." * (len(sentence) > _MAX_QUOTED)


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
