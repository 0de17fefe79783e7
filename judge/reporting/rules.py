"""Say by which rules the outputs were judged, and how to get a checker where they fall short."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from judge.model.checking import Comparison, ErrorKind, FixedPart, Mode, Setting
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import cases_in
from judge.model.results import ProblemResult
from judge.reporting.command_line import as_word, command, statement_option

_MAX_QUOTED = 160


class Advice(NamedTuple):
    words: str
    command: str


def rules_used(plan: Plan) -> Iterator[str]:
    """Each with its sentence, if it is the statement's."""
    comparison, sentences = plan.checking.comparison, dict(plan.checking.stated)
    if plan.checking.programs:
        yield from (
            f"checked by {path.name}" for path in plan.checking.checkers if not plan.problem.package
        )
        return
    for setting, words in _rules(comparison):
        sentence = sentences.get(setting, "")
        sentence = sentence[:_MAX_QUOTED] + "..." * bool(sentence[_MAX_QUOTED:])
        yield f'{words} ("{sentence}")' if sentence else words
    if comparison.mode is Mode.KATTIS:
        flags = dict.fromkeys(case.settings.check_flags for case in cases_in(plan.groups))
        pairs = (pair for words in flags for pair in pairwise(words))
        yield from (f"{name} {value}" for name, value in pairs if name.endswith("tolerance"))


def _rules(comparison: Comparison) -> Iterator[tuple[Setting, str]]:
    if comparison.ignores_case:
        yield Setting.IGNORE_CASE, "letter case ignored"
    if comparison.tolerance is not None:
        kind = f"{comparison.error_kind} " * (comparison.error_kind is not ErrorKind.EITHER)
        yield Setting.TOLERANCE, f"{kind}tolerance {comparison.tolerance:g}"
    if comparison.mode.is_unordered and comparison.values:
        is_deep = comparison.mode is Mode.UNORDERED_TOKENS or comparison.sorts_each_line
        yield Setting.COMPARE, "items in any order" + ", at every depth" * is_deep
    elif comparison.mode.is_unordered:
        yield Setting.COMPARE, f"{comparison.mode.removeprefix('unordered-')} in any order"
    elif comparison.fixed_part:
        yield Setting.COMPARE, f"several answers are right, so {_compared(comparison.fixed_part)}"


def _compared(part: FixedPart) -> str:
    choice = " or ".join(f"'{word}'" for word in part.keywords)
    parts = [f"whether the answer is {choice}"] * bool(choice) + [part.number] * bool(part.number)
    return f"all that is compared is {', and '.join(parts)}" if parts else "a difference is DIFF"


def checker_advice(result: ProblemResult, options: Options) -> Advice | None:
    """If some part of an output was not judged."""
    comparison, solvers = result.plan.checking.comparison, result.solvers
    was_lenient = comparison.ignores_free_part or any(solver.tried for solver in solvers)
    is_partial = comparison.allows_several and was_lenient and not result.error
    if not (is_partial or any(solver.may_have_another_answer for solver in solvers)):
        return None
    words = "A checker can judge the whole answer. This writes one to fill in:"
    return Advice(words, _skeleton_command(result.plan, options))


def _skeleton_command(plan: Plan, options: Options) -> str:
    words = statement_option(options)
    if folder := plan.problem.folder:
        words.insert(0, as_word(folder))
    elif plan.cases_path:
        words += ["--cases", as_word(plan.cases_path)]
    if options.spec and plan.spec:
        words += ["--spec", as_word(plan.spec)]
    return command("checker", *words)
