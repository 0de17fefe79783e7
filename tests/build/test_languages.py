"""Each language, with its real toolchain."""

import os
import py_compile
import shutil
import sys

import pytest

from tests.support.driver import ADD, ADD_C, linux_only, needs

LIMITS = ("--time-limit", "3", "--memory-limit", "256", "--output-limit", "8")
# For each language: its suffix, a frame, and what goes into the frame to get each verdict.
LANGUAGES = {
    "pypy3": (
        ".pypy",
        "%s",
        {
            "AC": ADD + "import __pypy__",
            "RE": "1 / 0",
            "MLE": "a = [[1] * 2**17 for _ in range(1000)]",
            "OLE": "for _ in range(10**8): print(1)",
        },
    ),
    "gcc": (
        ".c",
        "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\nint main() { %s }",
        {
            "AC": 'int a, b; scanf("%d %d", &a, &b); printf("%.0f", sqrt(pow(a + b, 2)));',
            "RE": "*(volatile int *)0 = 1;",
            "MLE": "volatile char *p = malloc(1 << 30); for (int i = 0; i < 1 << 30; i += 999) p[i] = 1;",
            "OLE": 'for (int i = 0; i < 1e8; i++) fputs("1\\n", stdout);',
        },
    ),
    "g++": (
        ".cpp",
        "#include <iostream>\n#include <vector>\nusing namespace std;\nint main() { %s }",
        {
            "AC": "int a, b; cin >> a >> b; cout << a + b;",
            "RE": "vector<int>().at(1);",
            "MLE": "size_t n; cin >> n; vector<char> a(n << 55); cout << (void *)a.data();",
            "OLE": "for (int i = 0; i < 2e7; i++) cout << 1 << endl;",
        },
    ),
    "javac": (
        ".java",
        "import java.util.*;\npublic class Main { public static void main(String[] x) { %s } }",
        {
            "AC": "Scanner s = new Scanner(System.in); System.out.println(s.nextInt() + s.nextInt());",
            "RE": "System.out.println(x[5]);",
            "MLE": "long[][] a = new long[1000][1 << 17];",
            "OLE": "for (int i = 0; i < 2e7; i++) System.out.println(1);",
        },
    ),
    "rustc": (
        ".rs",
        "fn main() { %s }",
        {
            "AC": "let s = std::io::read_to_string(std::io::stdin()).unwrap();"
            'println!("{}", s.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>());',
            "RE": 'panic!("no");',
            "MLE": 'let a = vec![1u8; 1 << 30]; println!("{:p}", a.as_ptr());',
            "OLE": 'for _ in 0..20_000_000 { println!("1"); }',
        },
    ),
    "go": (
        ".go",
        'package main\nimport "fmt"\nfunc main() { fmt.Print(); %s }',
        {
            "AC": "var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b)",
            "RE": "var a []int; fmt.Println(a[1])",
            "MLE": "a := make([]byte, 1<<30); for i := range a { a[i] = 1 }",
            "OLE": "for i := 0; i < 2e7; i++ { fmt.Println(1) }",
        },
    ),
    "node": (
        ".js",
        "%s",
        {
            "AC": "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ');"
            "console.log(+a + +b)",
            "RE": "null.x",
            "MLE": "const a = []; for (let i = 0; i < 1000; i++) a.push(Array(1 << 17).fill(1))",
            "OLE": "for (let i = 0; i < 5e6; i++) console.log(1)",
        },
    ),
    "mcs": (
        ".cs",
        "using System;\nusing System.Linq;\nclass P { static int F(int n) => n == 0 ? 0 : F(n - 1) ^ n & 0;\n"
        "static void Main() { %s } }",
        {
            "AC": "var n = Console.ReadLine().Split().Sum(int.Parse) + F(1000000);"
            "Console.WriteLine(new System.Numerics.BigInteger(n));",
            "RE": 'int.Parse("x");',
            "MLE": "var a = new long[1 << 27]; for (int i = 0; i < a.Length; i += 99) a[i] = 1;",
            "OLE": "for (int i = 0; i < 2e5; i++) Console.WriteLine(new string('1', 99));",
        },
    ),
    "ruby": (
        ".rb",
        "def f(n) n == 0 ? 0 : f(n - 1) end\n%s",
        {
            "AC": "puts gets.split.sum(&:to_i) + f(300_000)",
            "RE": "1 / 0",
            "MLE": "a = Array.new(1000) { [1] * 2**17 }",
            "OLE": "20_000_000.times { puts 1234567 }",
        },
    ),
    "ghc": (
        ".hs",
        "main :: IO ()\nmain = do { return (); %s }",
        {
            "AC": "interact (show . sum . map (read :: String -> Int) . words)",
            "RE": 'error "no"',
            "MLE": "s <- getLine; print (length (reverse [1 .. 10 ^ 7 * length s]))",
            "OLE": 'putStr (concat (replicate 20000000 "1\\n"))',
        },
    ),
}


def status_and_detail(outcome):
    return outcome.solver["verdict"], outcome.solver["detail"] or outcome.case["detail"]


@pytest.mark.parametrize("tool", [pytest.param(tool, marks=needs(tool)) for tool in LANGUAGES])
def test_each_verdict_in_awkward_paths(judge, tool):
    suffix, frame, bodies = LANGUAGES[tool]
    bodies = bodies | {"CE": "this ) is no program", "WA": ""}
    folder = "A (easy) $HOME 'é' #1"
    judge.write(
        {f"{folder}/-{name} my_test{suffix}": frame % body for name, body in bodies.items()}
    )
    judge.write({"t/1.in": "1 2", "t/1.ans": "3"})
    outcome = judge.run(folder, "--cases", "t", *LIMITS)
    assert outcome.verdicts == {f"-{name} my_test{suffix}": name for name in bodies}, outcome.stdout
    assert f"-CE my_test{suffix}" in outcome.solvers[f"-CE my_test{suffix}"]["detail"]
    assert len(list((judge.folder / folder).iterdir())) == len(bodies)
    assert judge.run(folder, "--cases", "t", "--solver", "*AC*").status == 0  # from the cache


KOTLIN = """
fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main() {
    when (readLine()) {
        "AC" -> println(depth(1000000))
        "RE" -> println(IntArray(1)[2])
        "MLE" -> println(Array(1000) { LongArray(1 shl 17) }.size)
        "OLE" -> repeat(200000) { println("1".repeat(99)) }
    }
}
"""


@needs("kotlinc")
def test_each_verdict_in_kotlin(judge):
    """From one program, since its compiler takes seconds."""
    names = "AC", "MLE", "OLE", "RE", "WA"
    judge.write({"A (1)/-my é.kt": KOTLIN, "A (1)/ce.kt": "this ) is no program"})
    judge.write({f"t/{name}.in": name for name in names})
    judge.write({f"t/{name}.ans": "1000000" for name in names})
    solvers = judge.run("A (1)", "--cases", "t", *LIMITS).solvers
    assert tuple(case["verdict"] for case in solvers["-my é.kt"]["cases"]) == names
    assert solvers["ce.kt"]["verdict"] == "CE" and "ce.kt:1" in solvers["ce.kt"]["detail"]


def test_a_row_with_an_id_of_its_own_replaces_a_built_in_language(judge):
    row = "[languages.my-csharp]\nextensions = ['.cs']\nrun = ['python3', '{source}']"
    judge.write({"judge.toml": row})
    assert judge.one(ADD, name="a.cs").status == 0


CPP = "#include <cstdio>\n#include <cstring>\n#include <thread>\n"
JAVA_MAIN = "public static void main(String[] x) throws Exception { System.out.println(3); }"
ACCEPTED = {
    "large array.cpp": CPP + 'char a[1 << 30]; int main() { scanf("%s", a); puts("3"); }',
    "deep recursion.cpp": CPP
    + "int f(int n) { volatile int a[16]; a[0] = n; return n ? f(n - 1) + a[0] - n : 3; }"
    + 'int main() { printf("%d", f(1000000)); }',
    "local array.cpp": CPP
    + 'int main() { char a[20 << 20]; memset(a, 1, sizeof a); scanf("%s", a); puts("3"); }',
    "local array in a thread.cpp": CPP
    + 'int main() { std::thread([] { char a[20 << 20] = {}; scanf("%s", a); puts("3"); }).join(); }',
    "freopen.cpp": CPP
    + 'int main() {\n#ifndef ONLINE_JUDGE\nfreopen("out.txt", "w", stdout);\n#endif\nputs("3"); }',
    "UPPER.CPP": CPP + 'int main() { puts("3"); }',
    "any name.java": f"public class Solution {{ {JAVA_MAIN} }}",
    "non-ascii.java": f"\ufeffpackage 包.a;\r\npublic final class 雀魂 {{ {JAVA_MAIN} }}",
    "not public.java": f'// public class A {{\nclass B {{ String s = "public class C {{"; }} class D {{ {JAVA_MAIN} }}',
    "nested.java": f"public class A {{ Object o = A.class; static class B {{ {JAVA_MAIN} }} }}",
    "deep recursion.java": "class Main { static int f(int n) { return n == 0 ? 3 : f(n - 1); }"
    "public static void main(String[] x) { System.out.println(f(1000000)); } }",
    "garbage.java": "class Main { public static void main(String[] x) { int[][] a = new int[100][];"
    "for (int i = 0; i < 1500; i++) a[i % 100] = new int[1 << 18]; System.out.println(3); } }",
    "large array.java": "class Main { public static void main(String[] x) {"
    "System.out.println(new int[45_000_000].length / 15_000_000); } }",
    "deep recursion.js": "const f = n => (n ? f(n - 1) : 3); console.log(f(1e6))",
    "exits after much output.js": "console.log(' '.repeat(5e6) + 3); process.exit(0)",
    "module.mjs": "import fs from 'fs'; fs.readFileSync('/dev/stdin'); console.log(3)",
    "shebang.py": "#!/usr/bin/env pypy3\nimport __pypy__\nprint(3)",
}
TOOL_BY_SUFFIX = {".cpp": "g++", ".java": "javac", ".js": "node", ".mjs": "node", ".py": "pypy3"}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=needs(TOOL_BY_SUFFIX[os.path.splitext(name.lower())[1]]))
        for name in ACCEPTED
    ],
)
def test_accepted(judge, name):
    outcome = judge.one(ACCEPTED[name], *LIMITS, name=name, env={"LC_ALL": "C"})
    assert status_and_detail(outcome) == ("AC", "")


@needs("javac")
def test_java_reads_utf8_in_the_c_locale(judge):
    body = 'System.out.println(new Scanner(System.in).next().length() + "é");'
    source = LANGUAGES["javac"][1] % body
    options = {"stdin": "雀魂", "answer": "2é", "env": {"LC_ALL": "C"}}
    assert judge.one(source, name="a.java", **options).status == 0


@needs("gcc")
@pytest.mark.parametrize("portable", ["0", "1"])
def test_any_executable(judge, portable):
    judge.write({"a.c": ADD_C, "s/script": "#!/bin/sh\nread a b; echo $((a + b))"})
    judge.write({"s/README": "Not a program.", "s/lost": "#!/usr/bin/env nothing-here\n"})
    judge.write({"t/1.in": "1 2", "t/1.ans": "3"})
    assert (
        os.spawnlp(os.P_WAIT, "gcc", "gcc", "-o", judge.folder / "s/a.out", judge.folder / "a.c")
        == 0
    )
    for path in (judge.folder / "s").iterdir():
        path.chmod(0o755)
    outcome = judge.run("s", "--cases", "t", env={"JUDGE_PORTABLE": portable})
    assert outcome.verdicts == {"a.out": "AC", "lost": "SKIP", "script": "AC"}


def test_a_missing_toolchain_is_skipped_with_what_to_install(judge):
    judge.workspace({"solutions/add/a.go": "package main", "solutions/add/b.java": ""})
    judge.write({"bin/javac": "#!/bin/sh\necho 'No Java runtime present' >&2; exit 1"})
    (judge.folder / "bin/javac").chmod(0o755)
    shutil.copy(judge.folder / "bin/javac", judge.folder / "bin/java")
    env = {"PATH": str(judge.folder / "bin")}
    outcome = judge.run(env=env)
    assert (outcome.status, outcome.verdicts) == (
        0,
        {"a.go": "SKIP", "b.java": "SKIP", "good.py": "AC"},
    )
    assert "go was not found; install Go" in outcome.text
    assert "(No Java runtime present); install a JDK" in outcome.text
    assert judge.run("--solver", "a.go", env=env).status == 2


@needs("gcc", "awk")
def test_a_workspace_overrides_and_adds_languages(judge):
    judge.workspace({"solutions/add/a.c": '#include <stdio.h>\nint main() { printf("%d", N); }'})
    judge.write({"solutions/add/b.awk": "{ print $1 + $2 }"})
    awk = '[languages.awk]\nextensions = [".awk"]\nrun = ["awk", "-f", "{source}"]\n'
    for number, verdict in [(3, "AC"), (4, "WA")]:
        judge.write({"judge.toml": f'{awk}[languages.c]\nflags = ["-DN={number}"]'})
        assert judge.run().verdicts == {"a.c": verdict, "b.awk": "AC", "good.py": "AC"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            "[languages.cpp]\nflag = []",
            "'languages.cpp.flag' is not a known key; did you mean 'flags'?",
        ),
        ("[languages.cpp]\nflags = '-O2'", "must be a list of strings"),
        ("[languages.lua]\nextensions = ['.lua']", "'languages.lua.run' is missing"),
        ("[languages.c]\nrun = ['{exe}']", "uses {exe}"),
        ("[languages.c]\ncrash = '('", "not a regular expression"),
    ],
)
def test_a_bad_language_row_is_refused(judge, config, message):
    judge.workspace({"judge.toml": config})
    outcome = judge.run()
    assert outcome.status == 2 and "judge.toml" in outcome.stderr and message in outcome.stderr


@needs("gcc", "g++")
@linux_only
@pytest.mark.parametrize(
    ("name", "body", "report"),
    [
        (
            "a.c",
            "int a[9] = {0}, *volatile p = a; volatile int x = p[8 + n];",
            "stack-buffer-overflow",
        ),
        ("b.c", "volatile int x = n + 2147483647;", "signed integer overflow"),
        (
            "c.cpp",
            "std::vector<int> a(9); a.reserve(99); volatile int x = a[8 + n];",
            "__n < this->size()",
        ),
        ("d.c", "char *volatile leak = malloc(9); leak = 0;", ""),
    ],
)
def test_sanitizers_find_what_a_plain_build_lets_pass(judge, name, body, report):
    source = "#include <stdio.h>\n#include <stdlib.h>\n"
    source += "#include <vector>\n" if name.endswith(".cpp") else ""
    source += f'int main() {{ int n; scanf("%d", &n); {body} puts("3"); }}'
    assert judge.one(source, name=name).solver["verdict"] == "AC"
    outcome = judge.one(source, "--sanitize", name=name)
    assert outcome.solver["verdict"] == ("RE" if report else "AC")
    if report:
        assert report in outcome.case["stderr"]


def edit_keeping_size_and_mtime(path):
    before = path.stat()
    path.write_text(path.read_text().replace("3", "4"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("files", "edited"),
    [
        ({"a.py": "print(3)"}, "a.py"),
        (
            {"a.py": "import lib.b", "lib/b.py": "from . import c", "lib/c.py": "print(3)"},
            "lib/c.py",
        ),
        pytest.param({"a.c": 'int puts(); int main() { puts("3"); }'}, "a.c", marks=needs("gcc")),
        pytest.param(
            {
                "a.cpp": '#include <cstdio>\n#include "my lib/b.h"\nint main() { puts(N); }',
                "my lib/b.h": '#include "c$#.h"',
                "my lib/c$#.h": '#define N "3"',
            },
            "my lib/c$#.h",
            marks=needs("g++"),
        ),
        pytest.param(
            {"a.rs": 'mod b; fn main() { print!("{}", b::N); }', "b.rs": "pub const N: u8 = 3;"},
            "b.rs",
            marks=needs("rustc"),
        ),
    ],
)
def test_an_edit_that_keeps_size_and_mtime_is_noticed(judge, start, files, edited):
    judge.write({f"my dir/{name}": text for name, text in files.items()})
    judge.write({"t/1.in": "", "t/1.ans": "3"})
    path = judge.folder / "my dir" / edited
    if path.suffix == ".py":  # as if the user had run it by hand
        py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    words = (f"my dir/{next(iter(files))}", "--cases", "t", *start)
    assert judge.run(*words).solver["verdict"] == "AC"
    edit_keeping_size_and_mtime(path)
    assert judge.run(*words).solver["verdict"] == "WA"


@needs("gcc")
def test_a_solver_is_compiled_once(judge):
    log = judge.root / "log"
    counting = f'["sh", "-c", "echo >> {log}; gcc -MMD -MF $0 -o $1 $2", '
    counting += '"{depfile}", "{binary}", "{source}"]'
    judge.write(
        {"judge.toml": f"[languages.c]\ncompile = {counting}", "t/2.in": "1 2", "t/2.ans": "3"}
    )
    judge.write({"a.c": ADD_C, "t/1.in": "1 2", "t/1.ans": "3"})
    for words, builds in [([], 1), ([], 1), (["--no-cache"], 1)]:
        assert judge.run("a.c", "--cases", "t", *words).status == 0
        assert len(log.read_text()) == builds


@needs("gcc")
def test_a_build_that_does_not_list_its_headers_is_not_reused(judge):
    judge.write({"judge.toml": '[languages.c]\ncompile = ["gcc", "-o", "{binary}", "{source}"]'})
    for number, verdict in [(3, "AC"), (4, "WA")]:
        judge.write({"b.h": f'#define N "{number}"'})
        source = '#include <stdio.h>\n#include "b.h"\nint main() { puts(N); }'
        assert judge.one(source, name="a.c").solver["verdict"] == verdict


def test_a_shim_in_front_of_python_is_asked_only_once(judge):
    log = judge.root / "log"
    judge.write({"bin/python3": f'#!/bin/sh\necho >> {log}\nexec {sys.executable} "$@"'})
    (judge.folder / "bin/python3").chmod(0o755)
    assert judge.one(ADD, "--cold", env={"PATH": str(judge.folder / "bin")}).status == 0
    assert len(log.read_text()) == 1
