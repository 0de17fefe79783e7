import re
import shlex
import subprocess

import pytest

from judge import __version__
from judge.cli.arguments import build_parser, parse
from tests.support.driver import needs

COMMANDS = re.findall(r"^    (\w+)", build_parser().format_help(), re.MULTILINE)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example_that_parses(command, capsys):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    examples = re.findall(
        rf"judge ({command} ?.*?)(?:  |[)|\n])", capsys.readouterr().out.split("examples:")[1]
    )
    assert {parse(shlex.split(example)).command for example in examples} == {command}


def test_the_version(judge):
    assert judge.plain("--version").stdout == f"judge {__version__}\n"


@needs("bash")
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("judge li", ["listen"]),
        ("judge run a", ["a.py", "add"]),
        ("judge fuzz --again", ["--against"]),
        ("judge run --protocol k", ["kattis"]),
        ("judge run --cases cases/add/s", ["cases/add/sample/"]),
    ],
)
def test_tab_completes_in_bash(judge, line, expected):
    judge.workspace({"a.py": ""})
    script = """eval "$(judge completion bash)"; COMP_LINE=$0 COMP_POINT=${#0}
    $(complete -p judge | sed 's/.*-F //') 2>/dev/null; echo ${COMPREPLY[@]}"""
    shell = subprocess.run(
        ["bash", "-c", script, line],
        cwd=judge.folder,
        env=judge.environment,
        capture_output=True,
        text=True,
    )
    assert sorted(shell.stdout.split()) == expected
