import pytest

from judge.build.languages import Languages
from judge.build.prelude import prelude_of
from judge.build.toolchain import Toolchain
from tests.support.driver import needs

INCLUDE = "#include <bits/stdc++.h>\n"
OPTIMIZE = '#pragma GCC optimize("O3,unroll-loops")'
# A small header of that name, so that precompiling it is quick.
OWN_HEADER = """
    #pragma once
    #include <stdio.h>
    struct Pair { char c; int i; };
    #ifdef NDEBUG
    const int MODE = 1;
    #elif defined(OTHER)
    const int MODE = 2;
    #else
    const int MODE = 0;
    #endif
"""


@pytest.mark.parametrize(
    ("above", "directives"),
    [
        ("", ()),
        ("\ufeff/* a\nb */ // c\r\n#define ll long long\n", ()),
        (f"{OPTIMIZE}\n#define _CRT_SECURE_NO_WARNINGS\n", (OPTIMIZE,)),
        ("#define _GLIBCXX_DEBUG 1\n", ("#define _GLIBCXX_DEBUG 1",)),
        (f"{OPTIMIZE}\n#define M_PI 3\n", ()),
        (f"#ifdef LOCAL\n{OPTIMIZE}\n#endif\n", ()),
        ("int x;\n", None),
        ("#include <map>\n", None),
        ("// ", None),
    ],
)
def test_what_is_precompiled(tmp_path, above, directives):
    (source := tmp_path / "a.cpp").write_text(above + INCLUDE)
    prelude = prelude_of(source, Toolchain(Languages()["cpp"], "g++ 12"))
    assert (prelude and tuple(map(bytes.decode, prelude.directives))) == directives


def run(judge, above, expression, *words):
    source = f'{above}\n{INCLUDE}int main() {{ printf("%d", (int) ({expression})); }}'
    judge.write({"a.cpp": source, "x.in": ""})
    outcome = judge.run("a.cpp", "--cases=x.in", "--verbose", *words)
    assert outcome.solver["cases"], outcome.solver["detail"]
    return outcome.case["output"], "-xc++-header" in outcome.stderr


@needs("g++")
@pytest.mark.parametrize("sandbox", [[], pytest.param(["--sandbox"], marks=needs("bwrap"))])
def test_what_stands_above_the_include_keeps_its_meaning(judge, sandbox):
    judge.write({"own/bits/stdc++.h": OWN_HEADER})
    words = "--flags=-I own", *sandbox
    value = "MODE * 10 + sizeof(Pair)"
    assert run(judge, "", value, *words) == ("8", True)
    assert run(judge, "#define OTHER", value, *words) == ("28", False)
    assert run(judge, "#pragma pack(1)", value, *words) == ("5", False)
    assert run(judge, "#define NDEBUG", value, *words) == ("18", True)
    assert run(judge, "#define NDEBUG", value + " + 1", *words) == ("19", False)
    assert run(judge, "", value, *words, "--flags=-DOTHER") == ("28", True)


@needs("g++")
def test_a_changed_header_or_a_damaged_entry_is_precompiled_again(judge):
    judge.write({"own/bits/stdc++.h": OWN_HEADER})
    assert run(judge, "", "MODE", "--flags=-Iown") == ("0", True)
    judge.write({"own/bits/stdc++.h": OWN_HEADER.replace("= 0", "= 7")})
    assert run(judge, "", "MODE", "--flags=-Iown") == ("7", True)
    for entry in judge.cache.iterdir():
        if entry.read_bytes().startswith(b"gpch"):
            entry.write_bytes(entry.read_bytes()[:-5000] + bytes(5000))
    assert run(judge, "", "MODE + 1", "--flags=-Iown") == ("8", True)


@needs("g++")
def test_an_edit_uses_the_precompiled_standard_library(judge):
    assert run(judge, OPTIMIZE, "std::vector<int>(3).size()") == ("3", True)
    source = f"{OPTIMIZE}\n{INCLUDE}int main() {{ oops; }}"
    outcome = judge.one(source, "--verbose", name="a.cpp")
    assert "cache hit: precompiled header" in outcome.stderr
    assert "a.cpp:3:14: error" in outcome.solver["detail"].splitlines()[1]


@needs("g++")
def test_the_compiler_really_takes_it(judge):
    judge.write({"own/bits/stdc++.h": OWN_HEADER})
    outcome = judge.one(f"{INCLUDE}oops", "--flags=-Iown -H", name="a.cpp")
    assert "! " in outcome.solver["detail"] and "stdc++.h.gch" in outcome.solver["detail"]
