"""Named kinds of list, string and graph. Each can draw one, and recognise one.

`fuzz` picks among them at random, `slowest` tries them in turn, and `audit` reports those that no
case has.
"""
