import pytest

from tests.support.driver import ADD

BREAKAGES = {
    "a name is gone": "del providers.AVAILABLE_PROVIDERS",
    "a method is new": (
        "class Changed(providers.PrimitiveProvider):\n"
        "    @__import__('abc').abstractmethod\n"
        "    def draw_more(self): ...\n"
        "providers.PrimitiveProvider = Changed"
    ),
    "lists are drawn otherwise": (
        "real = strategies.lists\nstrategies.lists = lambda items, **sizes: real(items, max_size=1)"
    ),
}


def fuzz(judge, change):
    """`change` stands for a later release: it is applied to Hypothesis in the host."""
    imports = (
        "from hypothesis import strategies\nfrom hypothesis.internal.conjecture import providers\n"
    )
    hook = f"import sys\nif 'worker' in str(sys.orig_argv):\n    exec({imports + change!r})"
    generator = "import random as R\nprint(R.randint(0, 99), R.randint(0, 99))"
    judge.write({"hooks/sitecustomize.py": hook, "a.py": ADD + "print(end='x' * (a > 9))"})
    judge.write({"b.py": ADD, "gen.py": generator})
    words = "a.py", "--against=b.py", "--gen=gen.py", "--time=120"
    return judge("fuzz", *words, env={"PYTHONPATH": str(judge.folder / "hooks")})


def test_the_installed_hypothesis_works_with_the_adapter(judge):
    outcome = fuzz(judge, "")
    assert outcome.solver["counterexample"]["input"] == "10 0\n"
    assert outcome.report["problems"][0]["warnings"] == []


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_release_that_breaks_it_is_named_and_the_failure_still_reported(judge, breakage):
    outcome = fuzz(judge, BREAKAGES[breakage])
    assert outcome.status == 1 and outcome.solver["counterexample"]["input"] == "10 0\n"
    assert "has changed its provider interface" in outcome.text and "Traceback" not in outcome.text
