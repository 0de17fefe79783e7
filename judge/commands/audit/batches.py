"""Make the inputs of a batch of seeds, here or on a cluster's worker."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.oracle import Oracle
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.runtime.runner import Runner

_MAX_REMOTE_SECONDS = 1

File = tuple[bytes, Sequence[Sample]]  # with the samples that went into it


class CorpusBatch(NamedTuple):
    generator: Generator
    recipes: Sequence[Recipe]
    input_format: InputFormat
    oracle: Oracle


class AnsweredBatch(NamedTuple):
    files: list[File]
    cases: dict[bytes, Case]  # by input; the last file has none if answering it failed
    seconds: float


def files_of(batch: CorpusBatch, runner: Runner) -> list[File]:
    rules = batch.input_format
    samples = list(batch.generator.samples(batch.recipes, rules, runner))
    files: list[File] = [(sample.text, [sample]) for sample in samples]
    if rules.max_tests == 1 or not samples:
        return files
    # A file of many tests catches more in one run.
    parts = rules.split([sample.text for sample in samples], runner)
    packed = rules.pack([test for part in parts for test in part], runner)
    return [files[0], *((text, samples) for text, _ in packed)]


def answer_batch(batch: CorpusBatch, runner: Runner) -> AnsweredBatch | None:
    """None if the generator fails."""
    started, cases = time.monotonic(), {}
    try:
        files = files_of(batch, runner)
    except BrokenProblem:
        return None
    count = 0
    with runner.expecting(text for text, _ in files):
        for text, _ in files:
            count += 1
            try:
                cases[text] = batch.oracle.case(text, runner)
            except BrokenProblem:
                break
            if time.monotonic() > started + _MAX_REMOTE_SECONDS:
                break
    return AnsweredBatch(files[:count], cases, time.monotonic() - started)
