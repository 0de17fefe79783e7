"""Apply --language and --flags to the solvers that they can be meant for."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.build.flags import with_full_paths
from judge.build.languages import Language, Languages
from judge.model.building import C_FAMILY
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.plan import Plan


def with_language(plans: Sequence[Plan], name: str, languages: Languages) -> list[Plan]:
    """It takes the files that it is known to suit or, if all are in one language, those."""
    try:
        row = languages.named(name)
    except JudgeError as error:
        raise JudgeError(f"--language: {error}") from None
    own = {
        solver.path: language_of(solver.path, plan, languages)
        for plan in plans
        for solver in plan.solvers
        if not solver.defect
    }
    suited = {*row.extensions, *row.optional_extensions}
    endings = {
        path: {path.suffix, *(found.extensions[:1] if found else ())} for path, found in own.items()
    }
    paths = [path for path in own if not own[path] or endings[path] & suited]
    if not paths and len(set(own.values())) > 1:
        raise JudgeError(
            f"--language {name}: it suits none of the solvers; name those that it is for"
        )
    return [plan._replace(languages=dict.fromkeys(paths or own, row.id)) for plan in plans]


def with_flags(plans: Sequence[Plan], options: Options, languages: Languages) -> list[Plan]:
    """They are for the compiler of --language, else for C and C++, else for the one compiler."""
    try:
        flags = with_full_paths([word for text in options.flags for word in shlex.split(text)])
    except ValueError as error:
        raise JudgeError(f"--flags: {str(error).lower()}") from None
    rows = {
        language_of(path, plan, languages)
        for plan in plans
        for path in (*(solver.path for solver in plan.solvers), *plan.helpers)
    }
    asked = {languages[name] for plan in plans for name in plan.languages.values()}
    ids = _taking_flags(asked) or _taking_flags(rows)
    if not set(ids).isdisjoint(C_FAMILY):
        ids = C_FAMILY
    elif ids[1:]:
        names = " and ".join(languages[name].name for name in ids)
        raise JudgeError(f"--flags: there are programs in {names}; say which with --language")
    return [plan._replace(flags=flags, flagged_languages=ids) for plan in plans]


def _taking_flags(rows: set[Language] | set[Language | None]) -> tuple[str, ...]:
    return tuple(sorted(row.id for row in rows if row and "{flags}" in (*row.compile, *row.run)))


def language_of(path: Path, plan: Plan, languages: Languages) -> Language | None:
    bundle = plan.bundles.get(path)
    name = plan.languages.get(path) or (bundle and bundle.language)
    return languages[name] if name and name in languages.ids else languages.of(path)
