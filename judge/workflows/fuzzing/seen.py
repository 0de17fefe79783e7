"""Remember which inputs have been run, in memory that does not grow."""

_BITS = 27  # 16 MB


class SeenInputs:
    """A Bloom filter of 64-bit digests. After ten million, one new input in a hundred is taken for
    an old one; an old one is never taken for new."""

    def __init__(self, bits: int = _BITS) -> None:
        self._table, self._mask = bytearray(2 ** (bits - 3)), 2 ** (bits - 3) - 1

    def __contains__(self, digest: object) -> bool:
        assert isinstance(digest, int)
        table, mask = self._table, self._mask
        return bool(
            table[digest >> 9 & mask] >> (digest & 7) & 1
            and table[digest >> 24 & mask] >> (digest >> 3 & 7) & 1
            and table[digest >> 40 & mask] >> (digest >> 6 & 7) & 1
        )

    def add(self, digest: int) -> bool:
        """Returns whether it is new."""
        if digest in self:
            return False
        table, mask = self._table, self._mask
        table[digest >> 9 & mask] |= 1 << (digest & 7)
        table[digest >> 24 & mask] |= 1 << (digest >> 3 & 7)
        table[digest >> 40 & mask] |= 1 << (digest >> 6 & 7)
        return True
