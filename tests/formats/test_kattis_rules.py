"""The finer rules of the Kattis package format."""

import pytest

from tests.support.driver import ADD, needs

NEW = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n"
LEGACY = "limits: {time_limit: 2}\n"
ACCEPT = "import sys\nsys.exit(42 if %s else 43)"


def run(judge, settings, files=(), *words):
    base = {"problem.yaml": settings, "data/sample/1.in": "1 2\n", "data/sample/1.ans": "3\n"}
    base |= {"submissions/accepted/add.py": ADD, **dict(files)}
    judge.write({f"p/{name}": content for name, content in base.items()})
    return judge.run("p", *words)


def test_include_applies_to_a_solver_from_elsewhere(judge):
    judge.write({"mine.py": "import library\nprint(library.THREE)"})
    outcome = run(judge, NEW, {"include/python3/library.py": "THREE = 3"}, "mine.py")
    assert outcome.verdicts == {"mine.py": "AC"}


@pytest.mark.parametrize(
    ("stored", "warns"), [(b"1 2\r\n", True), (b"1 2", True), (b"1 2\n", False)]
)
def test_input_validators_see_the_file_as_it_is_stored(judge, stored, warns):
    validator = ACCEPT % "sys.stdin.buffer.read() == b'1 2\\n'"
    outcome = run(judge, NEW, {"input_validators/v.py": validator, "data/sample/1.in": stored})
    assert outcome.status == 0 and ("1.in: as it is stored" in outcome.text) == warns


def test_a_constant_with_underscores_is_a_number(judge):
    files = {"submissions/accepted/add.py": "print(len('{{most}}') - 3)"}
    assert run(judge, NEW + "constants: {most: 200_000}", files).status == 0


@pytest.mark.parametrize(("said", "status"), [("off by one", 0), ("other", 1)])
def test_a_message_is_sought_in_the_whole_file(judge, said, status):
    validator = (
        f"import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('.' * 99_999 + {said!r})\n"
    )
    files = {
        "output_validator/v.py": validator + ACCEPT % "input() == '3'",
        "submissions/wrong_answer/w.py": "print(4)",
        "submissions/submissions.yaml": "wrong_answer/w.py: {message: off by one}",
    }
    assert run(judge, NEW, files).status == status


@pytest.mark.parametrize("settings", [NEW, LEGACY])
def test_names_that_the_format_forbids_are_ignored(judge, settings):
    files = {
        "submissions/accepted/-wip.py": "",
        "data/sample/1 copy.in": "x",
        "data/sample/1 copy.ans": "y",
    }
    outcome = run(judge, settings, files)
    assert (outcome.status, len(outcome.solver["cases"])) == (0, 1)
    assert outcome.text.count("is ignored, for its name") == 2


def test_the_output_validator_finds_the_submission_in_its_folder(judge):
    reads = "'print' in open(*glob.glob('*d.py')).read() and open('own.txt').read() == 'own'"
    files = {
        "output_validator/v.py": "import glob\n" + ACCEPT % reads,
        "output_validator/own.txt": "own",
    }
    files |= {"submissions/accepted/b/d.py": ADD, "submissions/accepted/b/own.txt": "forged"}
    judge.write({"third.py": ADD})
    assert list(run(judge, NEW, files).verdicts.values()) == ["AC", "AC"]
    assert run(judge, NEW, files, "third.py").verdicts == {"third.py": "AC"}


@needs("g++")
def test_cpp_is_23_in_a_package_and_20_elsewhere(judge):
    source = '#include <cstdio>\nint main() { puts(__cplusplus > 202002L ? "3" : "0"); }'
    assert run(judge, NEW, {"submissions/accepted/a.cpp": source}).status == 0
    assert judge.one(source, name="a.cpp").status == 1


@pytest.mark.parametrize(
    ("settings", "source", "warning"),
    [
        (NEW.replace("2}", "2, code: 1}"), ADD + "#" * 2000, "limit for code, 1 KiB"),
        (NEW + "languages: [cpp]", ADD, "'languages' does not allow"),
        (NEW, ADD + "open('notes', 'w')", "writes notes"),
        (NEW + "languages: python3\nallow_file_writing: true", ADD + "open('notes', 'w')", None),
    ],
)
def test_a_rule_that_is_not_enforced_gets_a_warning(judge, settings, source, warning):
    for _ in ("fresh", "cached"):
        outcome = run(judge, settings, {"submissions/accepted/add.py": source})
        assert [warning in text for text in outcome.report["problems"][0]["warnings"]] == [
            True
        ] * bool(warning)


@pytest.mark.parametrize("flags", ["{name: v, flags: loose}", "{v.py: loose}"])
def test_legacy_output_validator_flags_may_be_a_map(judge, flags):
    files = {"output_validators/v.py": ACCEPT % "sys.argv[4:] == ['loose']"}
    files["data/testdata.yaml"] = f"output_validator_flags: {flags}"
    assert run(judge, LEGACY + "validation: custom", files).status == 0
