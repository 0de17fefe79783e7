"""Get a plan's cases ready: cleaned, generated, validated, and answered by the reference."""

import operator
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from judge.checking.checker import Check
from judge.grading.oracle import Reference
from judge.grading.result_cache import digest_of_case
from judge.inputs.host import Host
from judge.inputs.package_generators import run_generator
from judge.inputs.validators import FunctionValidator, Validator
from judge.model.checking import Protocol
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.events import Progress
from judge.model.plan import Plan
from judge.model.problem import Blob, Case, Generation, GeneratorCall, Group, Groups, cases_in
from judge.runtime.runner import Runner
from judge.storage.blobs import chunks, digest, in_memory_if_small
from judge.storage.cache import Key
from judge.storage.files import display_path, new_folder, walk_files, write_chunks
from judge.storage.text import clean, is_clean
from judge.workflows.building.helpers import (
    build_helpers,
    build_host,
    build_package_validator,
    with_spec,
)
from judge.workflows.building.reference import build_reference
from judge.workflows.context import Context

if TYPE_CHECKING:
    from judge.inputs.spec_generator import SpecCases

_MAX_GENERATED_BATCH = 500
_MAX_IN_MEMORY = 200  # bytes; so that tiny files are read once, and many of them still fit


class CasePreparer:
    """Each step is cached group by group, under what it depends on. Raises BrokenProblem."""

    def __init__(self, plan: Plan, check: Check, context: Context) -> None:
        self._plan = plan
        self._check = check
        self._context = context
        # What the current step has to do, and what it caches once all of that is done.
        self._jobs: list[Callable[[Runner], None]] = []
        self._stores: list[Callable[[], None]] = []

    @cached_property
    def _folder(self) -> Path:
        return new_folder(self._context.scratch)

    @cached_property
    def _host(self) -> Host | None:
        inputs = self._plan.problem.inputs
        return build_host(inputs, self._plan, self._context) if inputs else None

    @cached_property
    def _validator(self) -> Validator | None:
        plan, host = self._plan, self._host
        own = FunctionValidator(host) if host else build_package_validator(plan, self._context)
        return with_spec(own, plan)

    @cached_property
    def _reference(self) -> Reference | None:
        return build_reference(self._plan, self._check, self._context)

    def prepare(self, asked: Groups) -> Generator[Progress, None, list[Case]]:
        made = yield from self._made([group for group in asked if not group.generation])
        groups = list(map(self._cleaned, made))
        validator = self._validator
        yield from self._validate(groups, validator)
        problem = self._plan.problem
        if validator and problem.package and problem.checking.protocol is Protocol.KATTIS:
            yield from self._validate_as_stored(asked, validator)
        if generated := [self._generated(group) for group in asked if group.generation]:
            yield from self._run_jobs("generating")
            yield from self._validate(generated, validator)
            groups += generated
        lacks_answers = any(case.answer is None for case in cases_in(groups))
        if lacks_answers and (reference := self._reference):
            groups = [self._answered(group, reference) for group in groups]
            yield from self._run_jobs("answering")
        self._compare_checksums(made, groups)
        return list(cases_in(groups))

    def _made(self, groups: list[Group]) -> Generator[Progress, None, list[Group]]:
        """With the inputs that a package leaves to its generators."""
        plan, context = self._plan, self._context
        if not (calls := [case.generator for case in cases_in(groups) if case.generator]):
            return groups
        yield Progress(f"{plan.problem.heading}: building the generators")
        programs = build_helpers("generator", (call.program for call in calls), plan, context)
        inputs: dict[GeneratorCall | None, Blob] = {}

        def make(call: GeneratorCall, runner: Runner) -> None:
            if isinstance(program := programs[call.program], BrokenProblem):
                raise program
            key = Key(f"input by {call.program.name}", call[1:], [program])
            if not (blobs := context.cache.get_blobs(key)):
                printed = run_generator(call, program, plan.helper_limits, runner)
                blobs = [write_chunks(self._folder / os.urandom(12).hex(), chunks(printed))]
                context.cache.put_blobs(key, blobs)
            inputs[call] = blobs[0]

        def made(case: Case) -> Case:
            return case._replace(input=inputs.get(case.generator, case.input))

        self._jobs += [partial(make, call) for call in dict.fromkeys(calls)]
        yield from self._run_jobs("generating")
        return [group._replace(cases=tuple(map(made, group.cases))) for group in groups]

    def _compare_checksums(self, uncleaned: list[Group], answered: list[Group]) -> None:
        differing = [
            f"{case.name}.{suffix}"
            for case, later in zip(cases_in(uncleaned), cases_in(answered), strict=False)
            for suffix, content, stated in zip(
                ("in", "out"), (case.input, later.answer), case.checksums, strict=True
            )
            if stated and digest(content or b"") != stated
        ]
        if differing:
            more = f" and {len(differing) - 1:,} more" * bool(differing[1:])
            cause = "so the real judge may have other cases"
            self._context.diagnostics.warn(
                f"hash.json does not match {differing[0]}{more}, {cause}"
            )

    def _cleaned(self, group: Group) -> Group:
        def cleaned(content: Blob, case: Case, is_kept: bool = False) -> Blob:
            if self._context.local.is_interrupted:
                raise Interrupted
            loaded = in_memory_if_small(content, _MAX_IN_MEMORY)
            if isinstance(loaded, Path):
                files.append(loaded)
            if is_kept or case.settings.is_verbatim or is_clean(loaded):
                return loaded
            parts = clean(content, f"the case {case.name}")
            if isinstance(loaded, bytes):
                return b"".join(parts)
            return write_chunks(self._folder / os.urandom(12).hex(), parts)

        cases: list[Case] = []
        files: list[Path] = []
        for case in group.cases:
            files += (
                [case.settings.files, *walk_files(case.settings.files)]
                if case.settings.files
                else []
            )
            answer = case.answer and cleaned(case.answer, case, case.settings.keeps_answer)
            cases.append(case._replace(input=cleaned(case.input, case), answer=answer))
        self._context.cache.inputs.add(files)  # before anything hashes them
        return group._replace(cases=tuple(cases))

    def _validate_as_stored(self, groups: Groups, validator: Validator) -> Iterator[Progress]:
        """Kattis does not clean a package's files, so its validators may refuse them."""

        def validate(case: Case, runner: Runner) -> None:
            if case.origin and (error := next(validator.errors([case], runner))):
                cause = f"as it is stored (a BOM, CRLF or no last newline), {error.validator}"
                self._context.diagnostics.warn(f"{display_path(case.origin)}: {cause} refuses it")

        cases = cases_in(groups)
        self._jobs += [partial(validate, case) for case in cases if not is_clean(case.input)]
        yield from self._run_jobs("validating")

    def _generated(self, group: Group) -> Group:
        assert group.generation
        maker = self._maker_for(group.generation)
        names = [case.name for case in group.cases]
        key = Key(f"inputs of {group.name}", (group.generation, names), maker.programs)
        stored = self._context.cache.get_blobs(key)
        pairs = zip(group.cases, stored or self._new_files(key, len(names)), strict=True)
        cases = tuple(case._replace(input=content) for case, content in pairs)
        for batch in () if stored else self._batches(cases, _MAX_GENERATED_BATCH):
            self._jobs.append(partial(maker.generate, group.generation, batch))
        return group._replace(cases=cases)

    def _maker_for(self, generation: Generation) -> "Host | SpecCases":
        host, path = self._host, self._plan.problem.spec
        if host and (generation.function or path is None):
            return host
        if (
            host
            and not (generation.size or generation.subtasks)
            and "generate" in self._context.local.call(host.describe)[0]
        ):
            return host
        from judge.inputs.spec_generator import SpecCases  # most problems have no spec

        assert path
        return SpecCases(path, generation, FunctionValidator(host) if host else None)

    def _validate(self, groups: list[Group], validator: Validator | None) -> Iterator[Progress]:
        for group in groups:
            if validator:
                self._add_validation(group, validator)
        yield from self._run_jobs("validating")

    def _add_validation(self, group: Group, validator: Validator) -> None:
        cases, cache = group.cases, self._context.cache
        digests = [digest_of_case(case._replace(answer=None)) for case in cases]
        key = Key(f"validity of {group.name or 'the cases'}", digests, validator.programs)
        if cache.get(key):
            return
        if group.generation:
            cases = tuple(case._replace(name=f"the generated case {case.name}") for case in cases)
        for batch in self._batches(cases, validator.batch_size):
            self._jobs.append(partial(validator.require_valid, batch))
        self._stores.append(partial(cache.put, key, True))

    def _answered(self, group: Group, reference: Reference) -> Group:
        def write_answer(case: Case, runner: Runner) -> None:
            assert isinstance(case.answer, Path)
            run = reference.run(case._replace(answer=None), runner)
            write_chunks(case.answer, chunks(run.stdout))

        if not (cases := [case for case in group.cases if case.answer is None]):
            return group
        digests = list(map(digest_of_case, cases))
        key = Key(f"answers of {group.name or 'the cases'}", digests, reference.programs)
        stored = self._context.cache.get_blobs(key)
        pairs = zip(cases, stored or self._new_files(key, len(cases)), strict=True)
        answered = {case.name: case._replace(answer=answer) for case, answer in pairs}
        if not stored:
            self._jobs += [partial(write_answer, case) for case in answered.values()]
        return group._replace(cases=tuple(answered.get(case.name, case) for case in group.cases))

    def _new_files(self, key: Key, count: int) -> list[Blob]:
        """Paths for jobs to write to. They are cached under this key afterwards."""
        folder = new_folder(self._folder)
        files: list[Blob] = [folder / str(number) for number in range(count)]
        self._stores.append(partial(self._context.cache.put_blobs, key, files))
        return files

    def _batches(self, cases: Sequence[Case], max_size: int) -> list[Sequence[Case]]:
        size = min(max_size, -(-len(cases) // self._context.local.jobs))
        return [cases[start : start + size] for start in range(0, len(cases), size)]

    def _run_jobs(self, stage: str) -> Iterator[Progress]:
        jobs, stores, self._jobs, self._stores = self._jobs, self._stores, [], []
        for done in self._context.local.map_unordered(operator.call, jobs):
            yield Progress(f"{self._plan.problem.heading}: {stage}", done, len(jobs))
        for store in stores:
            store()
