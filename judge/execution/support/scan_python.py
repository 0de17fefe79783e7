"""Check a Python program's syntax and find what it imports: `scan_python.py SOURCE REPORT`.

It runs on the solver's own interpreter, which may be old, so its annotations are strings.
"""

import ast
import importlib.util
import json
import marshal
import os
import sys
import traceback

# Importing these has no effect that a solver could see, so a warm worker may do it ahead.
PRELOADABLE = (
    *("__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal"),
    *("enum", "fractions", "functools", "heapq", "itertools", "math", "operator", "random", "re"),
    *("statistics", "string", "typing"),
)


def read(path: str) -> bytes:
    with open(path, "rb") as stream:
        return stream.read()


def candidate_files(tree: ast.AST, importer: str, roots: "list[str]") -> "list[str]":
    """Every file that would answer one of these imports, if it existed."""
    files = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            folders, modules = roots, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = os.path.normpath(os.path.join(importer, *[os.pardir] * node.level))
            folders = [package] if node.level else roots
            modules = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        else:
            continue
        for module in modules:
            for stem in folders:
                for part in module.split("."):
                    stem = os.path.join(stem, part)
                    files += [stem + ".py", os.path.join(stem, "__init__.py")]
    return files


def local_files(source: str, tree: ast.AST, roots: "list[str]") -> "list[str]":
    files = list(dict.fromkeys(candidate_files(tree, source, roots)))
    for path in files:
        try:
            module = ast.parse(read(path))
        except (OSError, SyntaxError, ValueError):
            continue
        files += sorted(set(candidate_files(module, path, roots)) - set(files))
    return files


def has_stale_bytecode(path: str) -> bool:
    """Whether Python would trust a .pyc of other code, as it does if size and mtime agree."""
    try:
        cached, status = read(importlib.util.cache_from_source(path)), os.stat(path)
        stamp = [int.from_bytes(cached[at : at + 4], "little") for at in (8, 12)]
        if stamp != [int(status.st_mtime), status.st_size]:
            return False
        return bool(marshal.loads(cached[16:]) != compile(read(path), path, "exec"))
    except SyntaxError:
        return True
    except (OSError, ValueError, EOFError):
        return False


def leading_imports(tree: ast.Module) -> "list[str]":
    """The modules that it imports unconditionally, before it can have touched sys.path."""
    modules = []
    for node in tree.body:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [node.module] if node.module and not node.level else []
        elif "attr='path'" in ast.dump(node) or "id='path'" in ast.dump(node):
            break
    return [module for module in modules if module.split(".")[0] in PRELOADABLE]


def scan(source: str) -> "dict[str, object]":
    text = read(source)
    compile(text, source, "exec")
    roots = [os.path.dirname(os.path.realpath(source))]
    roots += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    try:
        tree = ast.parse(text)
        preload = leading_imports(tree)
    except RecursionError:  # a tree of objects is refused sooner than the compiler refuses code
        tree, preload = ast.parse(""), []
    files = local_files(source, tree, roots)
    modules = [path for path in files if os.path.isfile(path)]
    return {
        "dependencies": files,
        "bytecode": [importlib.util.cache_from_source(path) for path in modules],
        "stale_bytecode": any(map(has_stale_bytecode, modules)),
        "preload": preload,
    }


def main(source: str, report: str) -> None:
    try:
        facts = scan(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)).rstrip())
    with open(report, "w") as stream:
        json.dump(facts, stream)


if __name__ == "__main__":
    main(*sys.argv[1:])
