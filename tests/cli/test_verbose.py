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


def test_it_says_why_a_solver_is_not_cached_and_keeps_names_harmless(judge):
    outcome = judge.one("__file__\n" + ADD, "-v", name="a\x1b[2J.py")
    assert "not cached: results of a\\x1b[2J.py" in outcome.stderr and "\x1b" not in outcome.stderr
