import pytest

from judge.build.java import file_and_main_class
from tests.support.driver import needs

MAIN = "public static void main(String[] words) { System.out.println(3); }"


@needs("javac")
@pytest.mark.parametrize(
    "source",
    [
        f"class X {{ static void main(int n) {{}} }} class Y {{ {MAIN} }}",
        f'public @SuppressWarnings({{"a"}}) class Y {{ {MAIN} }}',
    ],
)
def test_java_starts_the_class_that_the_launcher_would(judge, source):
    assert judge.one(source, name="a.java").solver["verdict"] == "AC"


@pytest.mark.parametrize(
    "method",
    [
        "static public void main(String... a)",
        "public static void main(final String a [])",
        "public static void main(@A(b = {1}) java.lang.String[]a)",
    ],
)
@pytest.mark.parametrize(
    "other", ["void main(String[] a)", "static void main(String a)", "void main()"]
)
def test_each_spelling_of_main_beats_a_method_that_only_has_its_name(method, other):
    source = f"public class Main {{ static int n; {other} {{}} }} class Y {{ {method} {{}} }}"
    assert file_and_main_class(source) == ("Main.java", "Y")
