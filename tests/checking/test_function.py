"""A checker that is one function in check.py."""

import pytest

from tests.support.factors import CHECK

HEAD = "def check(input, output, answer):\n    "


def checked(judge, check, output, *words, stdin="12\n", answer="2 6\n"):
    judge.write({"t/check.py": check})
    return judge.one(f"print({output!r})", *words, stdin=stdin, answer=answer)


def test_a_failed_assertion_shows_its_line_and_its_values(judge, start):
    assert checked(judge, CHECK, "4 3", *start).case["verdict"] == "AC"
    case = checked(judge, CHECK, "4 4", *start).case
    assert case["verdict"] == "WA"
    assert case["detail"].splitlines() == [
        "not a factorisation",
        'check.py:7: assert a * b == n and a > 1 and b > 1, "not a factorisation"',
        *("  a = 4", "  b = 4", "  a * b = 16", "  n = 12"),
    ]


@pytest.mark.parametrize(
    ("body", "output", "verdict", "words"),
    [
        ("a, b = map(int, output.split())", "x", "WA", "cannot parse the output"),
        ("output.split()[1]", "4", "WA", "cannot parse the output"),
        ("t = iter(output.split()); next(t); next(t)", "4", "WA", "it ends too soon"),
        ("return output == answer", "4", "WA", "returned False"),
        ("print('noise'); assert output", "4", "AC", ""),
        ("assert all(int(x) > 1 for x in output.split())", "3 1", "WA", "x = '1'"),
        ("1 / int(output.split()[0])", "0", "JE", "ZeroDivisionError"),
        ("assert output.strip() == '4 3'", "4 3", "JE", "rejects the jury's answer"),
        ("a, b = map(int, input.split())", "4 3", "JE", "rejects the jury's answer"),
        ("return 'wrong'", "4", "JE", "must reject by a failed assert"),
        ("raise SystemExit(0)", "4", "JE", "exit()"),
        ("import os; os._exit(0)", "4", "JE", "check.py failed"),
        ("assert (", "4", "JE", "does not compile"),
    ],
)
def test_who_is_blamed(judge, body, output, verdict, words):
    outcome = checked(judge, HEAD + body, output)
    assert outcome.solver["verdict"] == verdict and words in outcome.text


@pytest.mark.parametrize(("encoding", "words"), [("utf-8-sig", "a = 1"), ("utf-16", "not compile")])
def test_a_checker_saved_on_windows_never_accepts_everything(judge, encoding, words):
    outcome = checked(judge, CHECK.replace("\n", "\r\n").encode(encoding), "1 12")
    assert outcome.status and words in outcome.text


def test_an_edited_checker_is_not_answered_from_the_cache(judge):
    assert checked(judge, HEAD + "pass", "1 12").case["verdict"] == "AC"
    assert checked(judge, CHECK, "1 12").case["verdict"] == "WA"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("assert int(output) == int(answer)", "JE"),
        ("if answer:\n        int(answer)\n    assert int(output) == 5", "WA"),
    ],
)
def test_a_missing_answer_is_never_the_solvers_fault(judge, body, verdict):
    judge.write({"t/check.py": HEAD + body, "t/1.in": "1", "a.py": "print(4)"})
    assert judge.run("a.py", "--cases=t").solver["verdict"] == verdict
    judge.write({"t/check.py": (HEAD + body).replace("answer", "ans").replace("output", "out")})
    assert judge.run("a.py", "--cases=t").solver["verdict"] == verdict


@pytest.mark.parametrize(
    ("spec", "given", "parameters", "test"),
    [
        (
            "n\na[n]\nn lines: u v\n",
            "2\n5 6\n1 2\n3 4\n",
            "output, a, v",
            "(a, v) == ([5, 6], [2, 4])",
        ),
        (
            "t\nt tests:\n  n\n  a[n]\n1 <= t <= 9\n",
            "2\n1\n5\n2\n6 7\n",
            "tests, output",
            "tests[1].a == [6, 7]",
        ),
    ],
)
def test_it_may_take_the_inputs_values_by_their_names(judge, spec, given, parameters, test):
    names = "n, a, u, v" if "u v" in spec else "n, a"
    judge.write({"t/input.spec": f"{spec}1 <= {names} <= 9\n"})
    check = f"def check({parameters}):\n    assert {test} and output != '0\\n'"
    assert checked(judge, check, "1", stdin=given).case["verdict"] == "AC"
    assert checked(judge, check, "0", stdin=given).case["verdict"] == "WA"
    misnamed = checked(judge, check.replace("output", "output, zz", 1), "1", stdin=given)
    assert misnamed.status == 2 and "takes zz, but there is only: input, output" in misnamed.text


def test_a_script_keeps_its_protocol_and_one_that_does_nothing_is_refused(judge):
    script = "import sys\ndef check(a, b, c):\n    return 1\nsys.exit(check(*sys.argv[1:]))"
    assert checked(judge, script, "2 6").case["verdict"] == "AC"  # it must be named
    assert checked(judge, script, "2 6", "--checker=t/check.py").case["verdict"] == "WA"
    idle = checked(judge, CHECK.replace("def check", "def Check"), "1", "--checker=t/check.py")
    assert idle.status == 2 and "would accept anything" in idle.text
