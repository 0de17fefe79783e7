"""Compare a report with one that an earlier release wrote."""

VARYING = {"cpu_ms", "wall_ms", "memory_kib", "toolchain", "seconds", "inputs", "failures"}


def assert_keeps(new, old, key=""):
    """Every old field is still there, with its value."""
    if isinstance(old, dict):
        for name, value in old.items():
            assert_keeps(new[name], value, name)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_keeps(*pair, key)
    else:
        assert type(new) is type(old) and (key in VARYING or new == old), key
