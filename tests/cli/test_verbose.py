from tests.support.driver import ADD, ADD_C, needs


@needs("gcc")
def test_it_logs_commands_cache_hits_and_choices_to_stderr_alone(judge):
    judge.workspace({"solutions/add/a.c": ADD_C})
    first, second = judge.run("--verbose"), judge.run("-v")
    assert " -O2 " in first.stderr and "good.py (warm): exit code 0" in first.stderr
    assert "cache miss: build of a.c" in first.stderr and "cache hit" not in first.stderr
    assert (
        "cache hit: build of a.c" in second.stderr and "cache hit: results of a.c" in second.stderr
    )
    assert " ran " not in second.stderr and "outputs are compared by tokens" in second.stderr
    quiet = judge.run()
    assert (quiet.stdout, quiet.stderr) == (second.stdout, "")


def test_it_says_why_a_result_is_not_reused_and_keeps_names_harmless(judge):
    source = f"import os\nos.path.exists({str(judge.root / 'data')!r})\n{ADD}"
    judge.one(source, name="a\x1b[2J.py")
    (judge.root / "data").touch()
    log = judge.one(source, "-v", name="a\x1b[2J.py").stderr
    assert f"out of date: results of a\\x1b[2J.py, since {judge.root}/data has changed" in log
    assert "\x1b" not in log
