"""The source of a solver that may be mutated, and what it takes to build an edit of it."""

from judge.build.sources import Sources, alone
from judge.grading.oracle import BuiltSolver
from judge.model.errors import NotApplicable
from judge.model.problem import Blob, Bundle
from judge.mutation.mutants import MAX_SOURCE_BYTES
from judge.mutation.syntax import DIALECTS
from judge.storage.blobs import size_of
from judge.storage.text import read_clean
from judge.workflows.context import Context


def bundle_of(built: BuiltSolver, context: Context) -> Bundle:
    sources = context.builder.builds[built.program.fingerprint].sources
    return sources.bundle or alone(sources.path, built.setup.language, with_modules=True)


def main_file(built: BuiltSolver, context: Context) -> Blob:
    bundle = bundle_of(built, context)
    return dict(bundle.files)[bundle.sources[0]]


def mutable_source(built: BuiltSolver, context: Context) -> bytes:
    """Raises NotApplicable."""
    if built.setup.language not in DIALECTS:
        raise NotApplicable("only Python, C, C++ and Java are")
    if size_of(main := main_file(built, context)) > MAX_SOURCE_BYTES:
        raise NotApplicable(f"it is larger than {MAX_SOURCE_BYTES // 1024} KB")
    return read_clean(main)


def edited_sources(
    built: BuiltSolver, text: bytes, context: Context, *more: tuple[str, Blob]
) -> Sources:
    """With this text in place of its main file, and more files beside that."""
    sources, bundle = (
        context.builder.builds[built.program.fingerprint].sources,
        bundle_of(built, context),
    )
    files = dict(bundle.files) | {bundle.sources[0]: text} | dict(more)
    return sources._replace(bundle=bundle._replace(files=tuple(files.items())))
