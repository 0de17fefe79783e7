"""Patterns for the ways in which statements word numbers and limits."""

NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
_TERM = r"(?:\d+(?:\.\d+)?[A-Za-z]?|\|?[A-Za-z]{1,2}(?:_\{[^{}]*\})?\|?)(?!\w)"
VALUE = rf"(?:-? ?{_TERM}(?: ?[-+*^/] ?(?:{_TERM}|\([^()]*\)))*|{'|'.join(NUMBER_WORDS)})"
AT_MOST = (
    r"(?:at most|no[t]? (?:more|greater|longer) than"
    r"|(?:does not|doesn't|do not|not|won't) exceed(?:ing)?|up to|less than or equal to)"
)
AT_LEAST = r"(?:at least|no[t]? (?:less|fewer) than|greater than or equal to)"
