"""The report for more solvers than can each have a row: scores, and failures by their cause."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judge.model.results import SolverResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.reporting.causes import by_cause, failure_of, first_words
from judge.reporting.formatting import escape_control, pluralize
from judge.reporting.order import ranked
from judge.reporting.terminal.style import print_wrapped, verdict_text
from judge.reporting.terminal.table import Column, print_table

_MAX_SCORE_ROWS, _MAX_GROUPS, _LINES_OF_NAMES = 10, 12, 3
_INDENT = 2


def print_scores(console: Console, solvers: Sequence[SolverResult]) -> None:
    """A row for each score or, with no scores, for each number of cases passed."""
    counts = _tally(solver.verdict for solver in solvers)
    print_wrapped(console, Text(f"{pluralize(len(solvers), 'solver')}: ") + counts)
    judged = [(rank, solver) for rank, solver in ranked(solvers) if rank]
    by_rank = groupby(judged, lambda pair: pair[0])
    tiers = [(rank, [solver for _, solver in tier]) for rank, tier in by_rank]
    if not tiers:
        return
    if len(tiers) > _MAX_SCORE_ROWS:
        rest = [solver for _, tier in tiers[_MAX_SCORE_ROWS - 1 :] for solver in tier]
        tiers[_MAX_SCORE_ROWS - 1 :] = [(tiers[_MAX_SCORE_ROWS - 1][0], rest)]
    total = max(len(solver.cases) for solver in solvers)
    spans = (dict.fromkeys([tier[-1].passed, tier[0].passed]) for _, tier in tiers)
    title, cells = "passed", [f"{'-'.join(map(str, span))}/{total}" for span in spans]
    if any(solver.score and solver.score.rank for solver in solvers):
        ends = ((tier[-1].score, tier[0].score) for _, tier in tiers)
        scores = (dict.fromkeys(format_score(own and own.total) for own in pair) for pair in ends)
        title, cells = "score", [" to ".join(span) for span in scores]
    ranks = Column("rank", [Text(str(rank)) for rank, _ in tiers])
    columns = [
        Column(title, list(map(Text, cells))),
        Column("solvers", [Text(f"{len(tier):,}") for _, tier in tiers]),
    ]
    room = console.width - sum(column.width + 2 for column in (ranks, *columns))
    names = [Text(listing(tier, room)) for _, tier in tiers]
    print_table(console, ranks, [*columns, Column("best first", names, align_right=False)])
    by_subtask: dict[str, list[Verdict]] = {}
    for subtask in (own for solver in solvers if solver.score for own in solver.score.subtasks):
        by_subtask.setdefault(subtask.name, []).append(subtask.verdict)
    for name, verdicts in list(by_subtask.items())[:_MAX_GROUPS]:
        print_wrapped(console, Text(f"{escape_control(name)}: ") + _tally(verdicts))


def print_failure_groups(console: Console, solvers: Sequence[SolverResult]) -> None:
    largest_first = by_cause(solvers)
    for cause, members in largest_first[:_MAX_GROUPS]:
        words = Text(escape_control(cause.words), "bold")
        words.truncate(2 * console.width - 20)
        label = Text.assemble(f"{len(members):,} ", verdict_text(cause.verdict), ": ")
        print_wrapped(console, label + words)
        room = _LINES_OF_NAMES * (console.width - 5 * _INDENT)
        print_wrapped(console, Text(listing(members, room)), _INDENT)
        case, words_in_full = failure_of(first := members[0]), first_words(first)
        if case or words_in_full != cause.words:
            where = first.solver.name + (f" on {case.name}" if case else "")
            example = Text(escape_control(f"{where}: {words_in_full}"), "dim")
            example.truncate(console.width - _INDENT)
            if not (case and cause.words.startswith(f"on {case.name}: ")):
                print_wrapped(console, example, _INDENT)
    if rest := largest_first[_MAX_GROUPS:]:
        count = pluralize(sum(len(members) for _, members in rest), "more solver")
        print_wrapped(console, Text(f"{count}, in {pluralize(len(rest), 'smaller group')}."))


def listing(solvers: Sequence[SolverResult], room: int) -> str:
    """As many names as fit, and at least one."""
    names = [escape_control(solver.solver.name) for solver in solvers]
    if cell_len(text := ", ".join(names)) <= room or len(names) == 1:
        return text
    room -= len(f" and {len(names):,} more")
    count, width = 1, cell_len(names[0])
    while (width := width + 2 + cell_len(names[count])) <= room:
        count += 1
    return f"{', '.join(names[:count])} and {len(names) - count:,} more"


def _tally(verdicts: Iterable[Verdict]) -> Text:
    counts = Counter(verdicts).most_common()
    return Text(", ").join(Text.assemble(f"{n:,} ", verdict_text(verdict)) for verdict, n in counts)
