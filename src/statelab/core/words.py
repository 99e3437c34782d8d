"""Small pieces of sentences."""

from collections.abc import Iterable


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """Join words as in a sentence: "a, b and c"."""
    *rest, last = list(items) or ["nothing"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    """A number and its noun: "1 step", "2 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded(count: int) -> str:
    """Exact up to 15 digits, and then such as "about 2.18 × 10³⁸"."""
    digits = str(count)
    if len(digits) <= 15:
        return f"{count:,}"
    leading = str(round(count, 3 - len(digits)))
    power = str(len(leading) - 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"about {leading[0]}.{leading[1:3]} × 10{power}"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def humanise(name: str) -> str:
    """A label for a name that has none: "final_value" becomes "Final value"."""
    return name.replace("_", " ").capitalize()
