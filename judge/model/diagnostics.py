"""Warnings and notes about one problem, collected while it is read and judged."""


class Diagnostics:
    """The one mutable record. Its content is copied into the problem's result at the end."""

    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}  # an ordered set, since a step may run twice
        self.notes: list[str] = []

    def warn(self, *warnings: str) -> None:
        self.warnings |= dict.fromkeys(warnings)
