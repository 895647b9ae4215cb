"""Numbers as English words."""

_SMALL = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
]
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}
_MOST_DIGITS = 15
# Without commas, a longer run of digits is a code or a telephone number.
_MOST_UNGROUPED_DIGITS = 7


def cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    scale = next(each for each in _SCALES if number >= each)
    count, rest = divmod(number, scale)
    return f"{cardinal(count)} {_SCALES[scale]}" + (f" {cardinal(rest)}" if rest else "")


def digits(text: str) -> str:
    return " ".join(_SMALL[int(each)] for each in text if each.isdecimal())


def amount(text: str) -> str:
    """A figure such as `1,200.05`."""
    grouped, _, fraction = text.partition(".")
    whole = grouped.replace(",", "")
    limit = _MOST_DIGITS if "," in grouped else _MOST_UNGROUPED_DIGITS
    words = digits(whole) if len(whole) > limit or whole[:1] in "0" else cardinal(int(whole))
    return f"{words} point {digits(fraction)}".strip() if fraction else words


def ordinal(words: str) -> str:
    """`twenty-one` as `twenty-first`."""
    last = words.replace("-", " ").rpartition(" ")[2]
    regular = f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th"
    return words.removesuffix(last) + _ORDINALS.get(last, regular)


def plural(words: str) -> str:
    if words.endswith("y"):
        return f"{words[:-1]}ies"
    return f"{words}es" if words.endswith("x") else f"{words}s"


def pair(number: int) -> str:
    """The minutes of a time, or the end of a year."""
    return cardinal(number) if number >= 10 else f"oh {cardinal(number)}"


def year(number: int) -> str:
    century, rest = divmod(number, 100)
    if century % 10 == 0 and rest < 10:
        return cardinal(number)
    return f"{cardinal(century)} {pair(rest) if rest else 'hundred'}"
