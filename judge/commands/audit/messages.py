"""What the reports of `audit` say."""

import shlex
from collections.abc import Iterator, Sequence

from judge.commands.audit.result import Audit, Gap, GapKind, TimeRange
from judge.reporting.command_line import as_word
from judge.reporting.doubts import Question, conditions_of, move_command
from judge.reporting.formatting import duration, pluralize
from judge.storage.files import display_path


def with_evidence(audit: Audit) -> list[Gap]:
    return [gap for gap in audit.gaps if gap.kind not in (GapKind.BOUND, GapKind.SHAPE)]


def headline(gap: Gap, audit: Audit) -> str:
    if audit.is_certain(gap) or gap.kind in (GapKind.BOUND, GapKind.SHAPE):
        return gap.summary
    doubt = "this input is legal" if audit.doubts else "the accepted solver's answer is right"
    return f"{gap.summary}, if {doubt}"


def lacking(audit: Audit, kind: GapKind) -> list[str]:
    return [gap.summary.removeprefix("no case has ") for gap in audit.gaps if gap.kind is kind]


def findings(audit: Audit, most: int = 12) -> Iterator[tuple[str, str, bool]]:
    """Each under its topic, and with whether it is of a gap. Lists end after `most` items."""
    yield "Mutants", _mutants(audit), audit.mutants.proved > 0
    for topic, kind in (("Bounds", GapKind.BOUND), ("Shapes", GapKind.SHAPE)):
        if missing := lacking(audit, kind):
            yield topic, f"No case has: {_listed(missing, 4 * most, '; ')}.", True
    if audit.unreached:
        bounds = _listed(audit.unreached, most, "; ")
        yield "Bounds", f"Neither a case nor any generated input has: {bounds}.", False
    if audit.checker_probes:
        faults = sum(gap.kind is GapKind.CHECKER for gap in audit.gaps)
        tried = pluralize(audit.checker_probes, "broken output")
        outcome = f"{pluralize(faults, 'fault')} on" if faults else "It rejected all"
        yield "Checker", f"{outcome} {tried}.", faults > 0
    yield "Time", _time_range(audit.time_range), False
    yield from (("Cases", sentence, False) for sentence in _worth(audit, most))


def additions(audit: Audit) -> str:
    sentences = []
    if audit.added:
        folder = display_path(audit.added[0].parent)
        move = "; move them among the problem's cases" * audit.is_added_elsewhere
        sentences.append(f"Added {pluralize(len(audit.added), 'case')} to {folder}/{move}.")
    if audit.held:
        count, folder = pluralize(len(audit.held), "input"), display_path(audit.held[0].parent)
        sentences.append(f"Held {count} apart, in {folder}/, and not as cases.")
    if free := sum(gap.needs_checker for gap in audit.open_gaps):
        cause = "several answers are right, and there is no checker"
        sentences.append(f"No case can be added for {pluralize(free, 'gap')}: {cause}.")
    if any(gap.is_closable and not gap.is_confirmed for gap in audit.open_gaps):
        sentences.append(
            "The reference could not answer some inputs, and one solver's answer is not enough; "
            "add a second accepted solver."
        )
    return " ".join(sentences)


def conclusion(audits: Sequence[Audit], was_asked_to_add: bool) -> tuple[str, str]:
    """With its colour."""
    found = sum(len(audit.gaps) for audit in audits)
    if remaining := [gap for audit in audits for gap in audit.open_gaps]:
        line = pluralize(len(remaining), "gap")
        if was_asked_to_add:
            return f"{line} of {found:,} still open.", "red"
        closable = sum(
            own.is_closable and audit.is_certain(own) for audit in audits for own in audit.open_gaps
        )
        which = f"{closable:,} of them" if closable < len(remaining) else "them"
        which = "it" if len(remaining) == 1 else which
        return f"{line} found" + f"; --add writes cases for {which}" * bool(closable) + ".", "red"
    if found:
        return f"{pluralize(found, 'gap')} found and closed.", "green"
    if any(audit.mutants.tried < audit.mutants.made or not audit.inputs for audit in audits):
        return "No gap found within the time; more --time tries more mutants.", "yellow"
    if any(not audit.mutants.made for audit in audits):
        return "No gap found, but no mutant was tried.", "yellow"
    return "No gap found.", "green"


def _mutants(audit: Audit) -> str:
    made, tried, caught, proved = audit.mutants
    if not tried:
        return f"None of {made:,} was tried." if made else "None was made."
    doubtful = sum(gap.kind is GapKind.MUTANT and not audit.is_certain(gap) for gap in audit.gaps)
    parts = [f"{caught:,} caught"]
    parts += [f"{proved - doubtful:,} wrong but not caught"] * (not doubtful or proved > doubtful)
    parts += [f"{doubtful:,} perhaps wrong, and not caught"] * bool(doubtful)
    if rest := tried - caught - proved:
        parts.append(f"{rest:,} not shown to be wrong")
    return f"{tried:,} of {made:,} tried: {', '.join(parts)}."


def _time_range(times: TimeRange) -> str:
    low = duration(1000 * times.lowest_s)
    start = (
        f"The slowest accepted run counts {low} ({times.slowest_accepted} on {times.slowest_case})"
    )
    if times.highest_s is None:
        return f"{start}. No solver must time out, so any limit above that works."
    high = duration(1000 * times.highest_s)
    if not times.times_out:
        name = times.quickest_too_slow
        return f"{start}. {name} must time out, but never did: its slowest run counts {high}."
    amount = high if times.is_highest_exact else f"over {high}"
    start += f", and the quickest that must time out {amount} ({times.quickest_too_slow})."
    if times.highest_s <= times.lowest_s:
        return f"{start} No limit separates them."
    return f"{start} Limits between {low} and {high} work."


def _worth(audit: Audit, most: int) -> Iterator[str]:
    if needed := audit.smallest_set:
        share = f"{len(needed):,} of {len(audit.cases):,}"
        yield f"{share} catch all that was caught: {_listed(needed, most)}."
    unique = sorted((case for case in audit.cases if case.alone), key=lambda c: -len(c.alone))
    for case in unique[: most // 2]:
        yield f"Only {case.name} catches {_listed([*dict.fromkeys(case.alone)], most // 6)}."
    if more := len(unique[most // 2 :]):
        yield f"{more:,} more catch something alone; --html lists them."
    if not audit.is_worth_complete:
        yield "Not every mutant ran on every case, so fewer cases may do."
    pairs = [f"{case.name} = {case.duplicate_of}" for case in audit.cases if case.duplicate_of]
    if pairs:
        yield f"Duplicates: {_listed(pairs, most // 2)}."


def _listed(items: Sequence[str], most: int, separator: str = ", ") -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more


def question(audit: Audit) -> Question | None:
    if audit.doubts is None or all(map(audit.is_certain, audit.gaps)):
        return None
    remedy, command = "With --spec or --validator, --add writes cases.", ""
    if audit.held and audit.case_folder:
        remedy += " Or move each legal one:"
        command = move_command(
            f"{shlex.quote(as_word(audit.held[0].with_suffix('')))}.*", audit.case_folder
        )
    return Question(
        "Are these inputs legal? Each must obey:", conditions_of(audit.doubts), remedy, command
    )
