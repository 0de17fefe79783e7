"""The commands and their options. Nothing heavy is imported here, so that --help is quick."""

import argparse
import math
import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import NoReturn

from judge import __version__
from judge.cli.status import Status
from judge.model.limits import MAX_JOBS, MAX_NUMBER
from judge.reporting.writers import WRITERS

# Each command's purpose, operands and examples.
_COMMANDS = {
    "run": (
        "judge solvers on cases, and compare them",
        "[TARGET...]",
        "judge run a.cpp                         on test/, tests/ or samples/ beside it",
        "judge run                               every problem of this workspace",
        "judge run single-suit --case edge       one problem, one group of cases",
        "judge run a.py b.cpp --cases tests      any folder, with no configuration",
        "judge run packages/hello --html r.html  a package, with a page to share",
        "judge run mine.cpp package.zip          Kattis, Polygon or Library Checker",
    ),
    "fuzz": (
        "find the smallest input that a solver fails",
        "[TARGET...]",
        "judge fuzz a.cpp --against brute.py --statement problem.md --cases samples",
        "judge fuzz a.cpp --against brute.py --gen gen.py  with your own generator",
        "judge fuzz a.cpp --gen 'gen.py {size} {seed}'     only crashes and limits",
        "judge fuzz hdu4431 --time 60                      a problem of this workspace",
    ),
    "bench": (
        "rank right solvers by their time",
        "[TARGET...]",
        "judge bench hdu4431 --case ready",
        "judge bench a.py b.cpp --cases tests --time 60",
    ),
    "exhaust": (
        "try every input of a finite space",
        "[TARGET...]",
        "judge exhaust solutions/single-suit/count_dfs.py",
        "judge exhaust a.py --against brute.py --spec input.spec --time 30",
    ),
    "slowest": (
        "find the input that costs a solver most time or memory",
        "[TARGET...]",
        "judge slowest a.py --statement problem.md --cases samples",
        "judge slowest a.py b.cpp --spec input.spec --time-limit 1",
        "judge slowest hdu4431 --time 60",
    ),
    "audit": (
        "find what a problem's cases would let through",
        "[TARGET...]",
        "judge audit single-suit",
        "judge audit a.py --cases tests --spec input.spec --add",
    ),
    "spec": (
        "print a description of the input, to keep and edit",
        "[TARGET]",
        "judge spec --statement problem.md --cases samples > input.spec",
    ),
    "gen": (
        "print one legal input",
        "[TARGET]",
        "judge gen --spec input.spec --size max > large.in",
        "judge gen single-suit --seed 7",
    ),
    "init": ("start a workspace", "[DIR]", "judge init mahjong --examples"),
    "new": ("write a small working problem to edit", "PROBLEM", "judge new two-sum"),
    "listen": (
        "receive problems from the Competitive Companion extension",
        "",
        "judge listen --template ~/template.cpp",
    ),
    "completion": (
        "print a script that makes Tab complete commands",
        "SHELL",
        'eval "$(judge completion bash)"    in ~/.bashrc',
        'eval "$(judge completion zsh)"     in ~/.zshrc, after compinit',
        "judge completion fish | source     in ~/.config/fish/config.fish",
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(Status.NOT_JUDGED, f"judge: {message}\nSee '{self.prog} --help'.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="judge",
        description="A local judge for competitive programming.",
        epilog="example: judge run a.py b.cpp --cases tests",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"judge {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str) -> argparse.ArgumentParser:
        purpose, operands, *examples = _COMMANDS[name]
        return commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            usage=" ".join(filter(None, ["judge", name, operands, "[OPTIONS]"])),
            prog=f"judge {name}",
            epilog="\n  ".join(["examples:", *examples]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    names = "run", "fuzz", "bench", "exhaust", "slowest", "audit"
    run, fuzz, bench, exhaust, slowest, audit = judging = list(map(command, names))
    for subparser in judging:
        _add_common_options(subparser, takes_cluster=subparser not in (bench, slowest))

    _add_case_options(run)
    run.add_argument("--all-cases", action="store_true", help="go on after repeated timeouts")
    run.add_argument(
        "--fail-fast", action="store_true", help="stop each solver at its first failure"
    )
    run.add_argument("--watch", action="store_true", help="run again whenever a file is saved")

    spec, gen = map(command, ("spec", "gen"))
    for add in (spec.add_argument, gen.add_argument):
        add("targets", nargs="*", metavar="TARGET", help="a problem, its folder or a solver of it")
        add("--problem", metavar="NAME", help="a problem of this workspace")
        add("--flags", action="append", metavar="WORDS", help="folders of headers, as '-I lib'")
        add("-v", "--verbose", action="store_true", help="log commands, cache hits and choices")
    for subparser in (fuzz, exhaust, slowest, audit, spec, gen):
        cases = {
            fuzz: "samples to infer it from, which the reference must pass",
            audit: "the cases to audit",
        }.get(subparser, "samples to infer it from")
        _add_input_options(subparser, takes_generator=subparser is not exhaust, cases=cases)
    for add in (fuzz.add_argument, exhaust.add_argument):
        add("--against", metavar="SOLVER", help="the trusted solver (default: the reference)")
    for subparser in (fuzz, exhaust, slowest, audit):
        exception = ", or no limit with every_input" * (subparser is exhaust)
        purpose = f"in all (default: 20 for each problem{exception})"
        subparser.add_argument("--time", type=_number(), metavar="SECONDS", help=purpose)
    for add in (fuzz.add_argument, exhaust.add_argument, slowest.add_argument):
        add("--no-save", action="store_true", help="do not save the failing input")
    audit.add_argument("--add", action="store_true", help="write cases that close the gaps")
    for add in (fuzz.add_argument, slowest.add_argument, audit.add_argument, gen.add_argument):
        add("--seed", type=int, metavar="N", help="(default: a new one)")
    gen.add_argument("--size", type=_size, metavar="N|max", help="of its lists (default: small)")

    _add_case_options(bench)
    purpose = "of timing, in all (default: 20 for each problem)"
    bench.add_argument("--time", type=_number(), metavar="SECONDS", help=purpose)

    add = command("init").add_argument
    add("folder", nargs="?", default=".", metavar="DIR", help="(default: the current folder)")
    add("--examples", action="store_true", help="with the two bundled mahjong problems")

    command("new").add_argument("name", metavar="PROBLEM", help="the name of its folders")

    add = command("listen").add_argument
    add("--port", type=_whole(0, 65535), metavar="N", help="(default: one of the extension's own)")
    add("--template", metavar="FILE", help="each problem's first solver (default: one in Python)")

    command("completion").add_argument("shell", choices=("bash", "zsh", "fish"))
    return parser


def parse(words: list[str] | None) -> argparse.Namespace:
    parser = build_parser()
    if "_ARGCOMPLETE" in os.environ:
        from judge.cli.completion import complete

        complete(parser)
    if not (words := sys.argv[1:] if words is None else words):
        parser.exit(Status.NOT_JUDGED, parser.format_help())
    arguments, rest = parser.parse_known_args(_with_flags_joined(words))
    arguments.command_line = words
    # argparse takes targets only in one run of words; users also put them after options.
    options_end = rest.index("--") if "--" in rest else len(rest)
    if unknown := [word for word in rest[:options_end] if word.startswith("-")]:
        parser.error(f"unknown option {unknown[0]!r}")
    if more := rest[:options_end] + rest[options_end + 1 :]:
        if "targets" not in arguments:
            parser.error(f"{more[0]!r} is one word too many")
        arguments.targets += more
    return arguments


def _with_flags_joined(words: list[str]) -> list[str]:
    """argparse would take the value in `--flags -O3` for an option."""
    joined: list[str] = []
    for word in words:
        joined.append(f"{joined.pop()}={word}" if joined[-1:] == ["--flags"] else word)
    return joined


def _add_common_options(parser: argparse.ArgumentParser, *, takes_cluster: bool) -> None:
    add = parser.add_argument
    purpose = "a problem, a solver, a folder of solvers or a package (default: all)"
    add("targets", nargs="*", metavar="TARGET", help=purpose)
    add("--problem", metavar="NAME", help="the problem of solvers outside solutions/")
    add("--solver", action="append", default=[], metavar="PATTERN", help="only these solvers")

    add = parser.add_argument_group("reports (as FILE, - is standard output)").add_argument
    for name, writer in WRITERS.items():
        add(f"--{name}", metavar="FILE", help=writer.purpose)

    title = "limits (used as given, with no language's allowance)"
    add = parser.add_argument_group(title).add_argument
    add("--time-limit", type=_number(), metavar="SECONDS", help="of CPU time (default: 2)")
    add("--memory-limit", type=_number(), metavar="MB", help="of resident memory (default: 256)")
    add("--output-limit", type=_number(), metavar="MB", help="of each stream (default: 64)")

    add = parser.add_argument_group("checking").add_argument
    add("--compare", choices=("tokens", "lines", "exact"), help="(default: tokens)")
    add("--tolerance", type=_number(may_be_zero=True), metavar="E", help="absolute or relative")
    add("--ignore-case", action="store_true", help="take YES, Yes and yes for the same")
    add("--checker", metavar="FILE", help="a program that decides, in place of comparing")
    add("--interactor", metavar="FILE", help="a program that talks with the solver")
    add("--protocol", choices=("testlib", "kattis", "oj"), help="of either (default: testlib)")
    add("--objective", choices=("max", "min"), help="rank by the number that the checker gives")

    add = parser.add_argument_group("building").add_argument
    add("--language", metavar="ID", help="such as pypy for .py files")
    add(
        "--flags",
        action="append",
        metavar="WORDS",
        help="more for the compiler, as '-DLOCAL -I acl'",
    )
    add("--sanitize", action="store_true", help="build C and C++ with ASan and UBSan")

    add = parser.add_argument_group("running").add_argument
    add("--input-file", metavar="NAME", help="solvers read this file in place of stdin")
    add("--output-file", metavar="NAME", help="solvers write this file in place of stdout")
    purpose = "runs at once (default: one per core)"
    add("-j", "--jobs", type=_whole(1, MAX_JOBS), metavar="N", help=purpose)
    add("--cold", action="store_true", help="start a fresh Python for every run")
    add("--sandbox", action="store_true", help="confine solvers and compilers with bubblewrap")
    # The others still parse it, so that their refusal can say why.
    purpose = "a Dask scheduler's HOST:PORT" if takes_cluster else argparse.SUPPRESS
    add("--cluster", metavar="ADDRESS", help=purpose)
    add("--no-cache", action="store_true", help="reuse nothing of earlier runs but builds")
    add("-v", "--verbose", action="store_true", help="log commands, cache hits and choices")


def _add_input_options(
    parser: argparse.ArgumentParser, *, takes_generator: bool, cases: str
) -> None:
    add = parser.add_argument_group("inputs").add_argument
    add(
        "--statement", metavar="FILE", help="to infer the input from: Markdown, HTML, LaTeX or text"
    )
    add("--cases", metavar="DIR", help=cases)
    add("--spec", metavar="FILE", help="a description of the input, as judge spec prints one")
    if takes_generator:
        purpose = (
            "prints one input: a file, called as FILE SEED, or a command with {seed} and {size}"
        )
        add("--gen", metavar="PROGRAM", help=purpose)
    add("--validator", metavar="PROGRAM", help="reads an input; exits with 0 or 42 if it is legal")


def _size(text: str) -> int | str:
    return text if text == "max" else _whole(1, 10**9)(text)


def _add_case_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cases", metavar="DIR", help="a folder of NAME.in with NAME.ans or the like, or one file")
    purpose = "only these cases: a name, a group or a glob"
    add("--case", action="append", default=[], metavar="PATTERN", help=purpose)


def _number(*, may_be_zero: bool = False) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not (0 <= value <= MAX_NUMBER and (value or may_be_zero)):
            least = "from 0" if may_be_zero else "above 0, up"
            raise ArgumentTypeError(f"{text!r} is not a plain number {least} to {MAX_NUMBER:,}")
        return value

    return convert


def _whole(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return convert
