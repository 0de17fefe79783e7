import os

import pytest

from judge.runtime.program import Program
from judge.storage.cache import Cache, Key
from judge.storage.reads import Read, Reads, current_state


def filled(tmp_path, keys):
    (tmp_path / "content").mkdir()
    for name in "ab":
        (tmp_path / "content" / name).write_text(name * 9)
    cache = Cache(tmp_path / "cache", tmp_path)
    for key in keys:
        cache.store(Key(key, ()), tmp_path / "content")
    return cache


def test_any_damage_is_a_miss_or_harmless(tmp_path):
    cache = filled(tmp_path, ["key"])
    (entry,) = cache.folder.iterdir()
    whole = entry.read_bytes()
    flips = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    misses = 0
    for damaged in [*flips, *(whole[:size] for size in range(0, len(whole), 7))]:
        entry.write_bytes(damaged)
        if folder := cache.restore(Key("key", ())):
            assert {p.name: p.read_text() for p in folder.iterdir()} == {"a": "a" * 9, "b": "b" * 9}
        else:
            misses += 1
    assert 100 < misses < len(flips) + len(whole) / 7


def test_an_entry_under_anothers_name_is_a_miss(tmp_path):
    cache = filled(tmp_path, "xy")
    one, other = cache.folder.iterdir()
    one.write_bytes(other.read_bytes())
    assert [cache.restore(Key(key, ())) for key in "xy"].count(None) == 1


def program_that_read(*files, is_complete=True):
    reads = Reads()
    reads.add({Read(str(file)): current_state(Read(str(file))) for file in files})
    reads.is_complete = is_complete
    return Program((), fingerprint="f", reads=reads)


@pytest.mark.parametrize(
    ("recorded", "is_edited", "reuse", "is_reused"),
    [
        ([], True, False, True),
        ([True, True], False, True, True),
        ([True, True], False, False, False),
        ([True, True], True, True, False),
        ([True, False], False, True, False),
    ],
)
def test_one_rule_says_what_is_reused(tmp_path, recorded, is_edited, reuse, is_reused):
    (data := tmp_path / "data").write_text("1")
    programs = [program_that_read(data, is_complete=own) for own in recorded]
    value, folder = (Key(kind, 1, programs) for kind in ("value", "folder"))
    cache = filled(tmp_path, [])
    cache.put(value, "old")
    cache.store(folder, tmp_path / "content")
    if is_edited:
        data.write_text("22")
    later = Cache(cache.folder, tmp_path, reuse=reuse)
    assert (later.get(value) == "old", later.restore(folder) is not None) == (is_reused, is_reused)


def test_what_is_made_from_an_entry_depends_on_what_that_read(tmp_path):
    (data := tmp_path / "data").write_text("1")
    cache, later = Cache(tmp_path / "cache", tmp_path), program_that_read()
    cache.put(Key("first", 1, [program_that_read(data)]), "old")
    cache.put(second := Key("second", 1, [later]), cache.get(Key("first", 1, [later])))
    assert cache.get(second) == "old"
    data.write_text("22")
    assert cache.get(second) is None


def test_what_is_not_reused_is_replaced(tmp_path):
    key = Key("value", 1, [program_that_read()])
    Cache(tmp_path, tmp_path).put(key, "old")
    Cache(tmp_path, tmp_path, reuse=False).put(key, "new")
    assert Cache(tmp_path, tmp_path).get(key) == "new"
    other = key._replace(programs=[key.programs[0]._replace(fingerprint="g")])
    assert Cache(tmp_path, tmp_path).get(other) is None


def test_trimming_keeps_what_was_used_last(tmp_path):
    cache = filled(tmp_path, "xyz")
    for entry in cache.folder.iterdir():
        os.utime(entry, (1, 1))
    cache.restore(Key("y", ()))
    cache.trim(max_bytes=5000)
    assert [key for key in "xyz" if cache.restore(Key(key, ()))] == ["y"]
