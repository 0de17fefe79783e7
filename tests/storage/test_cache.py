import os

from judge.storage.cache import Cache


def filled(tmp_path, keys):
    (tmp_path / "content").mkdir()
    for name in "ab":
        (tmp_path / "content" / name).write_text(name * 9)
    cache = Cache(tmp_path / "cache", tmp_path)
    for key in keys:
        cache.store(key, tmp_path / "content")
    return cache


def test_any_damage_is_a_miss_or_harmless(tmp_path):
    cache = filled(tmp_path, ["key"])
    (entry,) = cache.folder.iterdir()
    whole = entry.read_bytes()
    flips = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    misses = 0
    for damaged in [*flips, *(whole[:size] for size in range(0, len(whole), 7))]:
        entry.write_bytes(damaged)
        if folder := cache.restore("key"):
            assert {p.name: p.read_text() for p in folder.iterdir()} == {"a": "a" * 9, "b": "b" * 9}
        else:
            misses += 1
    assert 100 < misses < len(flips) + len(whole) / 7


def test_an_entry_under_anothers_name_is_a_miss(tmp_path):
    cache = filled(tmp_path, "xy")
    one, other = cache.folder.iterdir()
    one.write_bytes(other.read_bytes())
    assert [cache.restore(key) for key in "xy"].count(None) == 1


def test_trimming_keeps_what_was_used_last(tmp_path):
    cache = filled(tmp_path, "xyz")
    for entry in cache.folder.iterdir():
        os.utime(entry, (1, 1))
    cache.restore("y")
    cache.trim(max_bytes=5000)
    assert [key for key in "xyz" if cache.restore(key)] == ["y"]
