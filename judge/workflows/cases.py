"""Get a problem's cases ready: cleaned, generated, validated, and answered by the reference."""

from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from judge.checking.checker import Check
from judge.grading.oracle import Reference
from judge.grading.result_cache import digest_of_case
from judge.inputs.host import Inputs
from judge.model.errors import Interrupted
from judge.model.problem import Blob, Case, GeneratedGroup, Problem, group_of
from judge.model.results import Progress
from judge.runtime.runner import Runner
from judge.storage.blobs import chunks, digest, digest_of_values, read_all, size_of
from judge.storage.files import new_folder, write_chunks
from judge.storage.text import clean, is_clean
from judge.workflows.context import Resources
from judge.workflows.helpers import build_input_validators, build_inputs, build_reference

_MAX_BATCH = 500
_MAX_IN_MEMORY = 200  # bytes; so that tiny files are read once, and many of them still fit

Unit = TypeVar("Unit")


class CasePreparer:
    """Each step is cached under the content that it depends on. Raises BrokenProblem."""

    def __init__(self, problem: Problem, check: Check, resources: Resources) -> None:
        self.warnings: list[str] = []
        self._problem = problem
        self._check = check
        self._resources = resources
        self._copies = new_folder(resources.scratch)

    def prepare(self) -> Generator[Progress, None, list[Case]]:
        problem = self._problem
        cases = [self._cleaned(case) for case in problem.cases if problem.is_selected(case.name)]
        validators, self.warnings = build_input_validators(problem, self._resources)
        if validators:
            programs = [(one.program.fingerprint, one.place) for one in validators.members]
            key = "valid", programs, list(map(digest_of_case, cases))
            yield from self._validate(key, validators.validate, cases)
        if inputs := build_inputs(problem, self._resources):
            contents = [digest(case.input) for case in cases]
            batches = _batches(cases, self._resources.pool.jobs) if cases else []
            yield from self._validate(
                ("valid", inputs.fingerprint, contents), inputs.validate, batches
            )
            cases += yield from self._generate(inputs)
        unanswered = [case for case in cases if case.answer is None]
        if unanswered and (reference := build_reference(problem, self._check, self._resources)):
            answers = yield from self._answer(unanswered, reference)
            cases = [answers.get(case.name, case) for case in cases]
        return cases

    def _cleaned(self, case: Case) -> Case:
        def cleaned(content: Blob, role: str) -> Blob:
            at_hand = read_all(content) if size_of(content) <= _MAX_IN_MEMORY else content
            if isinstance(content, bytes) or case.settings.is_verbatim or is_clean(at_hand):
                return at_hand
            copy = self._copies / f"{digest_of_values(case.name)[:32]}.{role}"
            return write_chunks(copy, clean(content))

        if self._resources.pool.is_interrupted:
            raise Interrupted
        answer = None if case.answer is None else cleaned(case.answer, "ans")
        return case._replace(input=cleaned(case.input, "in"), answer=answer)

    def _validate(
        self, key: object, validate: Callable[[Unit, Runner], None], units: Sequence[Unit]
    ) -> Iterator[Progress]:
        cache, pool = self._resources.cache, self._resources.pool
        if units and not cache.get(key):
            for done in pool.drive(validate, units):
                yield Progress(f"{self._problem.name}: validating", done, len(units))
            cache.put(key, True)

    def _generate(self, inputs: Inputs) -> Generator[Progress, None, list[Case]]:
        cache, pool = self._resources.cache, self._resources.pool
        cases: list[Case] = []
        fresh: list[tuple[object, Path]] = []
        batches: list[tuple[GeneratedGroup, Sequence[Case]]] = []
        for group in self._problem.generated:
            if not (names := list(filter(self._problem.is_selected, group.case_names()))):
                continue
            key = "inputs", inputs.fingerprint, group, names
            stored = cache.get_blobs(key)
            members = list(map(Case, names, stored or self._new_files(key, len(names), fresh)))
            cases += members
            if not stored:
                batches += [(group, batch) for batch in _batches(members, pool.jobs)]
        for done in pool.drive(lambda batch, runner: inputs.generate(*batch, runner), batches):
            yield Progress(f"{self._problem.name}: generating", done, len(batches))
        for entry in fresh:
            cache.put_blobs(*entry)
        return cases

    def _answer(
        self, cases: list[Case], reference: Reference
    ) -> Generator[Progress, None, dict[str, Case]]:
        cache, pool = self._resources.cache, self._resources.pool

        def write_answer(case: Case, runner: Runner) -> None:
            assert isinstance(case.answer, Path)
            write_chunks(case.answer, chunks(reference.answer(case, runner)))

        groups: dict[str, list[Case]] = {}
        for case in cases:
            groups.setdefault(group_of(case.name), []).append(case)
        answered: list[Case] = []
        pending: list[Case] = []
        fresh: list[tuple[object, Path]] = []
        for members in groups.values():
            key = "answers", reference.program.fingerprint, list(map(digest_of_case, members))
            stored = cache.get_blobs(key) if reference.program.is_tracked else None
            answers = stored or self._new_files(key, len(members), fresh)
            members = [one._replace(answer=it) for one, it in zip(members, answers, strict=True)]
            answered += members
            pending += [] if stored else members
        for done in pool.drive(write_answer, pending):
            yield Progress(f"{self._problem.name}: answering", done, len(pending))
        for entry in fresh:
            cache.put_blobs(*entry)
        return {case.name: case for case in answered}

    def _new_files(self, key: object, count: int, fresh: list[tuple[object, Path]]) -> list[Blob]:
        """Paths to write to. Their folder is noted in `fresh`, to be cached once it is full."""
        fresh.append((key, folder := new_folder(self._copies)))
        return [folder / str(number) for number in range(count)]


def _batches(cases: Sequence[Case], jobs: int) -> list[Sequence[Case]]:
    size = min(_MAX_BATCH, -(-len(cases) // jobs))
    return [cases[start : start + size] for start in range(0, len(cases), size)]
