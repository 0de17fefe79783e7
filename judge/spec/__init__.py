"""The language of `input.spec`, which says what a legal input is. docs/spec.md is its manual.

    text -> syntax/ -> analysis/ -> Spec: a layout of fields, and rules/ on them

With a Spec, `reading` checks an input, `generation` makes one and `enumeration` lists them all.
"""
