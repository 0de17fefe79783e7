"""The bounds, shapes and answers that legal inputs have, and no case does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from judge.commands.audit.accepted import SMALL_BYTES, AcceptedSolvers, Support
from judge.commands.audit.corpus import Corpus, Entry
from judge.commands.audit.result import Gap, GapKind
from judge.model.problem import Case
from judge.runtime.runner import Runner
from judge.spec.features import Feature
from judge.storage.blobs import read_all, read_at
from judge.workflows.searching.cluster import Step

_SPECIAL_ANSWER = re.compile(rb"(?m)^(-1|0|[A-Za-z]{2,12})$")
_MAX_SPECIAL_ANSWERS, _TIMES_SEEN, _ANSWER_BYTES = 6, 3, 2**20
_PLAIN_BYTES = 60  # a case of about this size is easy to read, and still has room for a fault
_CANDIDATES = 3


class Coverage:
    def __init__(self, cases: Sequence[Case], corpus: Corpus, accepted: AcceptedSolvers) -> None:
        self._cases, self._corpus, self._accepted = cases, corpus, accepted
        self._of_cases: list[frozenset[Feature]] = []
        self._gaps: dict[Feature, Gap] = {}
        self._used: set[int] = set()

    @property
    def has_read_the_cases(self) -> bool:
        return len(self._of_cases) == len(self._cases)

    @property
    def gaps(self) -> dict[Feature, Gap]:
        return dict(sorted(self._gaps.items(), key=lambda pair: (not pair[0].is_bound, pair[0])))

    def unreached(self) -> list[Feature]:
        """Bounds that no case meets, and no input of the corpus."""
        features = self._corpus.features
        met = frozenset().union(*self._of_cases, *(each.features for each in self._corpus.entries))
        bounds = dict.fromkeys(features.bounds.values() if features else ())
        return [bound for bound in bounds if bound not in met and self.has_read_the_cases]

    def features_of(self, text: bytes, answer: bytes | None) -> frozenset[Feature]:
        return self._corpus.features_of(text) | _answers_in(answer)

    def reading_steps(self) -> Iterator[Step]:
        def read(case: Case, runner: Runner) -> None:
            answer = read_at(case.answer or b"", 0, _ANSWER_BYTES)
            self._of_cases.append(self.features_of(read_all(case.input), answer))

        return (partial(read, case) for case in self._cases)

    def witness_steps(self) -> Iterator[Step]:
        """A gap needs a legal input that has what the cases lack."""
        entries = self._corpus.entries if self.has_read_the_cases else []
        answers = [_answers_in(read_all(entry.case.answer or b"")) for entry in entries]
        seen = Counter(answer for own in answers for answer in own)
        is_few = len(seen) <= _MAX_SPECIAL_ANSWERS  # else they are just words, as in a sorted list
        special = {answer for answer, times in seen.items() if is_few and times >= _TIMES_SEEN}
        met, witnesses = frozenset().union(*self._of_cases), dict[Feature, list[Entry]]()
        for entry, own in zip(entries, answers, strict=True):
            for feature in (entry.features | (own & special)) - met:
                witnesses.setdefault(feature, []).append(entry)
        return (partial(self._find, *pair) for pair in sorted(witnesses.items()))

    def _find(self, feature: Feature, entries: list[Entry], runner: Runner) -> None:
        def rank(entry: Entry) -> tuple[float, ...]:
            is_used, ratio = id(entry) in self._used, (entry.size + 1) / _PLAIN_BYTES
            # Small ones are better for being many, and large ones for being few.
            return ratio > 100, is_used != (ratio > 100), max(ratio, 1 / ratio)

        kind = GapKind.BOUND if feature.is_bound else GapKind.SHAPE
        for entry in sorted(entries, key=rank)[:_CANDIDATES]:
            self._used.add(id(entry))
            case, summary = entry.case, f"no case has {feature.words}"
            answer = None if case.answer is None else read_all(case.answer)
            gap = Gap(kind, summary, read_all(case.input), answer, is_confirmed=False)
            self._gaps.setdefault(feature, gap)
            support = self._accepted.support_for(case, runner)
            if support is Support.ONE_SOLVER:
                self._gaps[feature] = gap._replace(is_closable=True)
                if entry.size > SMALL_BYTES:  # the reference would not finish the next one either
                    return
            elif support is Support.CONFIRMED:
                self._gaps[feature] = gap = gap._replace(is_closable=True, is_confirmed=True)
                unused = (entry for entry in entries if id(entry) not in self._used)
                if smallest := min(unused, key=lambda entry: entry.size, default=None):
                    self._used.add(id(smallest))
                    self._gaps[feature] = self._accepted.with_second(gap, smallest.case, runner)
                return


def _answers_in(answer: bytes | None) -> frozenset[Feature]:
    found = set(_SPECIAL_ANSWER.findall(answer or b""))
    return frozenset(Feature(f"the answer {word.decode().lower()}") for word in found)
