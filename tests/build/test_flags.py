import pytest

from tests.support.driver import ADD, ADD_C, needs

USES_LIBRARY = '#include <stdio.h>\n#include <lib/three.h>\nint main() { printf("%d", THREE); }'
LIBRARY = {"acl/lib/three.h": "#define THREE 3"}


@needs("gcc")
@pytest.mark.parametrize(
    "words",
    [
        ["--flags=-I acl"],
        ["--flags", "-Iacl"],
        ["--flags", "-O1 -isystem ~/acl"],
        ["--flags=-w", "--flags=-I~/acl"],
        pytest.param(["--flags=-I acl", "--sandbox"], marks=needs("bwrap")),
    ],
)
def test_an_include_path_means_what_it_would_in_the_shell(judge, words):
    judge.write(LIBRARY)
    home = {"HOME": str(judge.folder)}
    assert judge.one(USES_LIBRARY, *words, name="src/a.c", env=home).status == 0
    judge.write({"acl/lib/three.h": "#define THREE 4"})
    again = judge.repeat(judge.one(USES_LIBRARY, *words, name="src/a.c", env=home), env=home)
    assert again.solver["verdict"] == "WA"


@needs("gcc")
def test_so_does_one_in_judge_toml_or_a_variable(judge):
    judge.write(LIBRARY)
    assert judge.one(USES_LIBRARY, name="src/a.c", env={"CPATH": "acl"}).status == 0
    judge.write({"judge.toml": '[languages.c]\nflags = ["-I", "acl"]'})
    assert judge.run("a.c", "--cases=../t", cwd=judge.folder / "src").status == 0


@needs("gcc", "bwrap")
def test_an_include_path_does_not_show_the_answers_to_the_sandbox(judge):
    source = '#include <stdio.h>\nint main() { printf("%d",\n#include "t/1.ans"\n); }'
    verdicts = [
        judge.one(source, "--flags=-I .", *words, name="s/a.c").solver["verdict"]
        for words in ([], ["--sandbox"])
    ]
    assert verdicts == ["AC", "CE"]


@needs("gcc", "javac")
def test_flags_reach_only_the_compiler_that_they_are_for(judge):
    java = "class A { public static void main(String[] a) { System.out.println(3); } }"
    judge.write({"A.java": java, "b.py": ADD})
    source = '#include <stdio.h>\nint main() { printf("%d", N); }'
    outcome = judge.one(source, "A.java", "b.py", "--flags=-DN=3", name="c.c")
    assert outcome.verdicts == {"c.c": "AC", "A.java": "AC", "b.py": "AC"}
    assert judge.one(source, "--flags=-DN=4", name="c.c").solver["verdict"] == "WA"
    assert judge.run("A.java", "--cases=t", "--flags=-nonsense").solver["verdict"] == "CE"
    assert "--flags has no effect" in judge.run("b.py", "--cases=t", "--flags=-O3").text
    assert "--flags: no closing quotation" in judge.run("b.py", "--cases=t", "--flags='").text


@needs("gcc", "ar")
def test_a_library_is_linked_after_the_source(judge):
    judge.write({"three.c": "int three() { return 3; }"})
    judge.shell("gcc -c three.c && ar r libthree.a three.o")
    source = '#include <stdio.h>\nint three();\nint main() { printf("%d", three()); }'
    for flags in ("-L. -lthree", "libthree.a", "three.o"):
        assert judge.one(source, f"--flags={flags}", name="a.c").status == 0


@needs("pypy3", "gcc")
def test_language_picks_a_row_for_the_files_that_it_suits(judge):
    judge.write({"b.c": ADD_C, "c.txt": ADD})
    outcome = judge.one(ADD, "b.c", "c.txt", "--language=pypy")
    assert outcome.status == 0
    assert [solver["language"] for solver in outcome.solvers.values()] == ["pypy", "c", "pypy"]
    assert judge.repeat(judge.one("print(0)", "--language=pypy")).solver["language"] == "pypy"
    assert "did you mean 'pypy'?" in judge.one(ADD, "--language=pypy3").text
    assert "suits none" in judge.one(ADD, "b.c", "--language=java").text


@needs("g++")
@pytest.mark.parametrize(("home", "include"), [("", "<testlib.h>"), ("files/", '"testlib.h"')])
def test_a_checker_finds_the_problems_testlib(judge, home, include):
    judge.workspace(
        {
            f"cases/add/{home}testlib.h": "#include <cstdlib>\nconst int ACCEPT = 0;",
            "cases/add/cstdlib": "a file that must not hide the standard header",
            "cases/add/checkers/c.cpp": f"#include {include}\nint main() {{ return ACCEPT; }}",
            "cases/add/problem.toml": 'checker = "checkers/c.cpp"',
        }
    )
    assert judge.run().status == 0


@needs("javac")
def test_java_uses_a_neighbouring_class_but_not_a_neighbouring_solver(judge):
    main = "public static void main(String[] a)"
    judge.write(
        {
            "s/a.java": f"import java.util.*;\npublic class Main {{ {main} {{"
            " System.out.println(Sum.of() + new Stack<Integer>().size()); } }",
            "s/Sum.java": "\ufeffclass Sum { static int of() { return 3; } }",
            "s/Stack.java": f"class Stack {{ {main} {{ System.out.println(3); }} }}",
            "t/1.in": "",
            "t/1.ans": "3",
        }
    )
    assert judge.run("s", "--cases=t").verdicts == {"a.java": "AC", "Stack.java": "AC"}
    judge.write({"s/Sum.java": "class Sum { static int of() { return 4; } }"})
    assert judge.run("s/a.java", "--cases=t").verdicts == {"a.java": "WA"}


@needs("gcc")
def test_the_first_error_comes_before_any_number_of_warnings(judge):
    noise = "".join(f"int f{n}() {{ int x = 1 << 40; return x; }}\n" for n in range(100))
    outcome = judge.one(
        f"{noise}int main() {{ return missing; }}\n{noise.replace('f', 'g')}", name="a.c"
    )
    first, second = outcome.solver["detail"].splitlines()[:2]
    assert "In function" in first and second.startswith("a.c:101:") and "error" in second
    assert outcome.stdout.index("error") < outcome.stdout.index("warning")
