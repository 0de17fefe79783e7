"""The frozen records that every other part speaks in."""
