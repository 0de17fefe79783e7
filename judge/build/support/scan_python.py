"""Check a Python program's syntax and find what it imports: `scan_python.py SOURCE > REPORT`.

It runs on the solver's own interpreter, which may be old, so its annotations are strings.
"""

import ast
import codecs
import functools
import importlib._bootstrap_external as bytecode  # importlib.util takes longer than the scan
import marshal
import os
import sys

# Importing these has no effect that a solver could see, so a warm worker may do it ahead.
PRELOADABLE = (
    *("__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal"),
    *("enum", "fractions", "functools", "heapq", "itertools", "math", "operator", "random", "re"),
    *("statistics", "string", "typing"),
)

# Signs that a program may read code or data which its import statements do not name.
READS_MORE = [b"sys.path", b"importlib", b"runpy", b"__file__", b"__import__", b"exec(", b"ctypes"]
READS_MORE += [b"subprocess", b"system(", b"popen(", b"execv", b"execl", b"spawn", b"argv[0]"]

# A worker compiles a longer source itself, to count the memory that this takes.
MAX_PRECOMPILED_BYTES = 4096
# Names through which a script could reach what it does not import.
REACHES_MORE = {"eval", "exec", "compile", "getattr", "globals", "vars", "breakpoint", "help"}
REACHES_MORE |= {"modules", "attrgetter", "methodcaller", "os", "builtins"}


def read(path: str) -> bytes:
    with open(path, "rb") as stream:
        return stream.read()


@functools.lru_cache(None)
def nodes_of(tree: ast.AST) -> "list[ast.AST]":
    return list(ast.walk(tree))


def candidate_files(tree: ast.AST, importer: str, roots: "list[str]") -> "list[str]":
    """Every file that would answer one of these imports, if it existed."""
    files = []
    for node in nodes_of(tree):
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
        cached, status = read(bytecode.cache_from_source(path)), os.stat(path)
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
        elif any("path" in (getattr(n, "attr", ""), getattr(n, "id", "")) for n in ast.walk(node)):
            break
    return [module for module in modules if module.split(".")[0] in PRELOADABLE]


def used_names(tree: ast.Module) -> "list[str]":
    fields = ("id", "attr", "name")
    names = (getattr(node, field, None) for node in nodes_of(tree) for field in fields)
    return sorted({name for name in names if isinstance(name, str)})


def is_harmless(tree: ast.Module) -> bool:
    """Whether no mutant of it could write a file, signal a process or use the network."""
    names, opens_stdin = set(), set()
    for node in nodes_of(tree):  # a call comes before the name that it calls
        if isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords:
            if getattr(node.args[0], "value", None) == 0:
                opens_stdin.add(node.func)
        elif isinstance(node, ast.Name) and not (node.id == "open" and node in opens_stdin):
            names.add(node.id)
        elif isinstance(node, (ast.Attribute, ast.alias)):
            names.add(node.attr if isinstance(node, ast.Attribute) else node.name)
    private = {name for name in names if name[0] == "_"} - {"_", "__name__", "__init__"}
    imports_little = set(imported_packages(tree)) <= {*PRELOADABLE, "sys", "time"}
    return bool(tree.body) and imports_little and not (private or names & {"open", *REACHES_MORE})


def imported_modules(tree: ast.Module) -> "list[str]":
    names: set[str] = set()
    for node in nodes_of(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or "")
    return sorted(names)


def imported_packages(tree: ast.Module) -> "list[str]":
    return sorted({name.split(".")[0] for name in imported_modules(tree)})


def scan(source: str) -> "dict[str, bool | bytes | list[str] | None]":
    text = read(source)
    code = compile(text, source, "exec")
    # `python FILE` refuses other encodings even in a comment, which compile() does not.
    if b"coding" not in b"".join(text.splitlines()[:2]) and text[:3] != codecs.BOM_UTF8:
        text.decode()
    roots = [os.path.dirname(os.path.realpath(source))]
    roots += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    try:
        tree = ast.parse(text)
        preload = leading_imports(tree)
    except RecursionError:  # a tree of objects is refused sooner than the compiler refuses code
        tree, preload = ast.parse(""), []
    supplied = None
    if text.rstrip().rpartition(b"\n")[2].startswith(b"judge_call("):  # a function solver
        from _judge_names import supplied_names

        supplied = supplied_names(code)
        sources = (word.replace("=", ":").partition(":")[0] for word in supplied)
        tree.body[:0] = [ast.Import([ast.alias(module)]) for module in sources]
        preload = leading_imports(tree)
        host = compile("from _judge_function import main; main(...)", "host", "exec")
        code = host.replace(co_consts=tuple(code if own is ... else own for own in host.co_consts))
    files = local_files(source, tree, roots)
    modules = [path for path in files if os.path.isfile(path)]
    reads_more = any(sign in read(path) for path in [source, *modules] for sign in READS_MORE)
    has_more = reads_more or modules or not tree.body or b"modules" in text or b"eval" in text
    return {
        "dependencies": files,
        "bytecode": [bytecode.cache_from_source(path) for path in modules],
        "stale_bytecode": any(map(has_stale_bytecode, modules)),
        "preload": preload,
        "supplied": supplied,
        "reads_more": reads_more,
        "imports": None if has_more else imported_packages(tree),
        "modules": None if modules or not tree.body else imported_modules(tree),
        "names": used_names(tree),
        "is_harmless": not modules and is_harmless(tree),
        "code": marshal.dumps(code) if len(text) <= MAX_PRECOMPILED_BYTES else None,
    }


def main(source: str) -> None:
    try:
        facts = scan(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)).rstrip())
    with open(1, "wb") as stream:
        stream.write(marshal.dumps(facts, 2))
    os._exit(0)  # the interpreter's shutdown would take longer than the scan


if __name__ == "__main__":
    main(*sys.argv[1:])
