import stat
import tracemalloc
from itertools import product
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipFile, ZipInfo

import pytest

import judge as library
from judge.storage.archives import unpack
from tests.support.driver import ADD

CASES = {"1.in": "1 2\n", "1.out": "3\n"}
PACKAGE = {
    "problem.yaml": "limits: {time_limit: 1}",
    "data/secret/1.in": "1 2\n",
    "data/secret/1.ans": "3\n",
    "submissions/accepted/a.py": ADD,
}


class Link(str):
    pass


def pack(path, files, prefix=""):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(prefix + name)
            entry.external_attr = (stat.S_IFLNK << 16) * isinstance(content, Link)
            archive.writestr(entry, content)


@pytest.mark.parametrize(
    ("name", "prefix"), [("add.zip", ""), ("add.kpp", "add/"), ("add.ZIP", "add\\")]
)
def test_a_package_with_links(api, name, prefix):
    links = {
        "data/sample/1.in": Link("../secret/1.in"),
        "data/sample/1.ans": Link("../secret/1.ans"),
    }
    pack(name, PACKAGE | links | {"__MACOSX/._x": ""}, prefix)
    outcome = api("run", name)
    assert (outcome.status, outcome.report["problems"][0]["name"]) == (0, "add")
    assert len(outcome.solver["cases"]) == 2


def test_a_failure_in_an_archive_is_named_by_its_path_there_and_can_be_repeated(judge):
    pack(judge.folder / "p.zip", PACKAGE | {"submissions/accepted/a.py": "1 / 0"}, "p/")
    outcome = judge.run("p.zip")
    assert (
        "input p.zip/p/data/secret/1.in" in outcome.text and str(judge.scratch) not in outcome.text
    )
    assert judge.repeat(outcome).verdicts == {"accepted/a.py": "RE"}
    assert not list(judge.scratch.iterdir())


def test_plain_cases_and_a_counterexample_that_is_saved_outside(judge, api):
    pack("t.zip", CASES, "tests/")
    judge.write({"a.py": "print(3)", "good.py": ADD, "gen.py": "print(2, 2)"})
    assert api("run", "a.py", cases="t.zip").status == api("run", "a.py", "t.zip").status == 0
    found = api("fuzz", "a.py", cases="t.zip", against="good.py", gen="gen.py", time=1).solver
    assert found["counterexample"]["case_file"] == "a-fuzz-1.in"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../evil": ""}, "'../evil' would leave the folder"),
        ({"a\\..\\..\\evil": ""}, "would leave the folder"),
        ({"/evil": ""}, "would leave the folder"),
        ({"2.in": Link("../../x")}, "'2.in' would leave the folder"),
        ({"a/b": Link(".."), "c": Link("a/b/..")}, "'c' would leave the folder"),
        ({"a": Link("."), "a/2.in": ""}, "two entries named 'a'"),
        ({"./1.in": ""}, "two entries"),
        ({"a/" * 200 + "b": ""}, "nested more than 100 deep"),
    ],
)
def test_an_entry_that_would_leave_the_folder_is_refused(judge, api, files, cause):
    pack("t.zip", CASES | files)
    with pytest.raises(library.JudgeError, match=f"t.zip: .*{cause}"):
        api("run", library.Source(ADD, "python"), cases="t.zip")


def test_a_total_past_the_limit_is_refused_by_what_it_declares(api):
    with ZipFile("t.zip", "w") as archive:
        archive.writestr("problem.yaml", "")
        archive.filelist[0].file_size = 5 * 2**30
    with pytest.raises(
        library.JudgeError, match="unpacks to 5,120 MB, more than the limit of 4,096"
    ):
        api("run", "t.zip")


def test_a_damaged_archive_is_named(judge, api):
    pack(path := judge.folder / "p.zip", PACKAGE)
    whole = path.read_bytes()
    for damaged in (whole[:100], whole.replace(b"1 2", b"1 3")):
        path.write_bytes(damaged)
        with pytest.raises(library.JudgeError, match=r"p\.zip: not a ZIP archive that can be read"):
            api("run", "p.zip")


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_an_entry_is_never_expanded_past_the_size_that_it_declares(tmp_path, method):
    with ZipFile(path := tmp_path / "t.zip", "w", method) as archive:
        archive.writestr("1.in", bytes(40 * 2**20))
        archive.filelist[0].file_size = 4
    tracemalloc.start()
    with pytest.raises(library.JudgeError, match=r"t\.zip: not a ZIP archive that can be read"):
        unpack(path, tmp_path / "out")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 2**20


@pytest.mark.parametrize("method", [ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_any_damage_is_harmless_or_names_the_archive(tmp_path, method):
    with ZipFile(path := tmp_path / "t.zip", "w", method) as archive:
        archive.writestr("1.in", text := "1 2 3 4\n" * 9)
    whole, refused = path.read_bytes(), 0
    unpack(path, tmp_path / "whole")
    assert (tmp_path / "whole/1.in").read_text() == text
    for at, mask in product(range(len(whole)), (1, 255)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ mask]) + whole[at + 1 :])
        try:
            unpack(path, folder := tmp_path / f"{at}-{mask}")
        except library.JudgeError as error:
            assert "t.zip: " in str(error) and "Invalid argument" not in str(error)
            refused += 1
        else:
            assert all(file.read_text() == text for file in folder.iterdir())
    assert refused > len(whole) / 2


@pytest.mark.parametrize("prefix", ["secret/", "data/secret/"])
def test_cases_in_a_folder_called_secret_and_an_entry_for_the_top(api, prefix):
    pack("data.zip", {"/": ""} | {prefix + name: text for name, text in CASES.items()})
    assert api("run", library.Source(ADD, "python"), "data.zip").status == 0


def test_utf8_names_without_their_flag(judge, api):
    pack(path := judge.folder / "t.zip", {name.replace("1", "@@@"): CASES[name] for name in CASES})
    path.write_bytes(path.read_bytes().replace(b"@@@", "例".encode()))
    assert api("run", library.Source(ADD, "python"), cases="t.zip").case["name"] == "例"
