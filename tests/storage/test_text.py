import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.storage import blobs
from judge.storage.text import clean, is_clean


@given(
    st.lists(st.text("a 雀🀄", min_size=1), max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.integers(4, 9),
)
def test_any_saved_form_reads_as_the_clean_one(tmp_path_factory, lines, encoding, end, ends, size):
    text = end.join(lines) + (end if ends and lines else "")
    saved = ("\ufeff" * encoding.endswith("-be") + text).encode(encoding)
    wanted = "".join(f"{line}\n" for line in lines).encode()
    path = tmp_path_factory.getbasetemp() / "saved"
    path.write_bytes(saved)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blobs, "CHUNK_BYTES", size)
        assert b"".join(clean(path)) == wanted
        assert is_clean(path) == (saved == wanted)
