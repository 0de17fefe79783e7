"""The cases under data/, and the settings of their groups."""

import graphlib
from collections.abc import Mapping, Sequence

from judge.commands.export.files import Files, as_yaml, legal_name
from judge.model.plan import Plan
from judge.model.problem import Case, is_sample
from judge.model.scoring import Aggregation, ScoredCase, Subtask, format_score
from judge.reporting.formatting import plain_number, pluralize
from judge.spec.loading import read_spec
from judge.spec.strictness import tidied
from judge.storage.blobs import read_all
from judge.storage.files import new_folder, write_chunks
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged

Settings = dict[str, object]


def exported_cases(judged: Judged, context: Context) -> list[Case]:
    """With a spec, their whitespace is made what the strict validator asks for."""
    if judged.plan.spec is None:
        return judged.cases
    spec, folder, cases = read_spec(judged.plan.spec), new_folder(context.scratch), []
    for number, case in enumerate(judged.cases):
        tidy = tidied(spec, text := read_all(case.input))
        changed = (
            case._replace(input=write_chunks(folder / str(number), [tidy]))
            if tidy != text
            else None
        )
        cases.append(changed or case)
    if count := sum(new is not old for new, old in zip(cases, judged.cases, strict=True)):
        inputs = pluralize(count, "input")
        context.diagnostics.notes.append(f"The package has {inputs} with tidied whitespace.")
    return cases


def data_folder(plan: Plan, cases: Sequence[Case], flags: Sequence[str] | None) -> Files:
    """`flags` are for the default validator, if that is used."""
    samples = [case for case in cases if is_sample(case.name)]
    files = _case_files("sample", samples)
    if plan.scoring is None:
        return files | _case_files("secret", [case for case in cases if not is_sample(case.name)])
    total, subtasks = plain_number(plan.scoring.root.points), _with_the_rest(plan, cases)
    files["testdata.yaml"] = as_yaml(_grading("ignore_sample", "continue", 0, total))
    if samples:
        files["sample/testdata.yaml"] = as_yaml(
            _grading("first_error", "continue", 0, 0) | _flags("", flags or (), "flags")
        )
    secret = _grading("first_error accept_if_any_accepted", "continue", 0, total)
    files |= _group_files("secret", secret, {"max_score": total})
    held = _cases_with_requirements(subtasks)
    for number, (name, subtask) in enumerate(
        zip(_in_order([each.name for each in subtasks]), subtasks, strict=True)
    ):
        files |= _case_files(
            f"secret/{name}", [case for case in cases if case.name in held[subtask.name]]
        )
        files |= _group_files(f"secret/{name}", *_settings(subtask, number, flags))
    return files


def _with_the_rest(plan: Plan, cases: Sequence[Case]) -> list[Subtask]:
    """Secret cases that are in no subtask make a group that is worth nothing."""
    assert plan.scoring
    subtasks = plan.scoring.listed
    scored = {name for subtask in subtasks for name in subtask.own_cases}
    names = (case.name for case in cases if case.name not in scored and not is_sample(case.name))
    rest = tuple(ScoredCase(name, 0) for name in names)
    name = legal_name("unscored", {subtask.name.lower() for subtask in subtasks})
    return subtasks + [Subtask(name, rest, Aggregation.PASS_FAIL, 0)] * bool(rest)


def _cases_with_requirements(subtasks: Sequence[Subtask]) -> Mapping[str, set[str]]:
    """The old keys cannot say that a group requires another, so it gets that one's cases too."""
    held = {subtask.name: set(subtask.own_cases) for subtask in subtasks}
    requirements = {subtask.name: subtask.requires for subtask in subtasks}
    for name in graphlib.TopologicalSorter(requirements).static_order():
        held[name].update(*(held[other] for other in requirements[name]))
    return held


def _settings(
    subtask: Subtask, number: int, flags: Sequence[str] | None
) -> tuple[Settings, Settings]:
    """By the old keys, and by the new ones."""
    points, is_sum = plain_number(subtask.points), subtask.aggregation is Aggregation.SUM
    worth = (subtask.points or 0) / (len(subtask.members) if is_sum else 1)
    if flags is None:
        flags = [
            f"worth={worth!r}",
            *["partial"] * (subtask.aggregation is not Aggregation.PASS_FAIL),
        ]
    # A subtask's cases that it only requires need not obey its rules.
    rules = f"subtask={number}" if subtask.rules and not subtask.requires else ""
    how = ("sum first_error accept_if_any_accepted", "continue") if is_sum else ("min", "break")
    old = _grading(*how, worth, points) | _flags(rules, flags, "flags")
    new = {"max_score": points, "score_aggregation": str(subtask.aggregation)}
    return old, new | _flags(rules, flags, "args")


def _grading(grader_flags: str, on_reject: str, worth: float, total: float | None) -> Settings:
    return {
        "grader_flags": grader_flags,
        "on_reject": on_reject,
        "accept_score": plain_number(worth),
        "range": f"0 {format_score(total)}",
    }


def _flags(for_input: str, for_output: Sequence[str], ending: str) -> Settings:
    words = {"input": for_input.split(), "output": list(for_output)}
    return {
        f"{side}_validator_{ending}": " ".join(each) if ending == "flags" else each
        for side, each in words.items()
        if each
    }


def _group_files(folder: str, old: Settings, new: Settings) -> Files:
    """problemtools and DOMjudge read the old keys, and the format's newer text has the others."""
    return {f"{folder}/testdata.yaml": as_yaml(old), f"{folder}/test_group.yaml": as_yaml(new)}


def _case_files(folder: str, cases: Sequence[Case]) -> Files:
    files: Files = {}
    names = [case.name.removeprefix(f"{folder}/") for case in cases]
    for name, case in zip(_in_order(names), cases, strict=True):
        files |= {f"{folder}/{name}.in": case.input, f"{folder}/{name}.ans": case.answer or b""}
    return files


def _in_order(names: Sequence[str]) -> list[str]:
    """The format goes by the alphabet, so they are numbered if that would change their order."""
    legal = [legal_name(name.replace(".", "-")) for name in names]
    orders = sorted({name.lower() for name in legal}), sorted(legal, key="{}.".format)
    if orders[0] == legal == orders[1]:
        return legal
    return [f"{at:0{len(str(len(legal)))}}-{name}" for at, name in enumerate(legal, start=1)]
