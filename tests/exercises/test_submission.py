"""Code that cannot be checked is reported, at the learner's line."""

import sys

import pytest

from statelab.programs.mistakes import Mistake
from statelab.programs.printing import CUT, MAX_CHARACTERS
from tests.exercises.checking import checked, returning

COMMIT = "def commit(store, draft, delta):\n"
MERGE = "def merge(stored, written):\n"
RIGHT = returning("counter", "store.value + delta")

MISTAKES = [
    ("counter", f"{COMMIT}    x = 1\n    return (x +\n", 3, "SyntaxError: '(' was never closed"),
    ("counter", f"{COMMIT}return 1\n", 2, "IndentationError"),
    ("counter", f"{COMMIT}    return 1\0", None, "null bytes"),
    ("counter", f"\nimport nowhere\n{RIGHT}", 1, "No module named 'nowhere'"),
    ("counter", f"def half(n):\n    return n // 0\n{COMMIT}    return half(1)", 2, "ZeroDivision"),
    ("counter", f"import json\n{COMMIT}    return json.loads('')", 3, "JSONDecodeError"),
    ("counter", returning("counter", "store.vaule"), 2, "no attribute 'vaule'"),
    ("counter", returning("counter", "store.increments"), 2, "no attribute 'increments'"),
    ("counter", returning("counter", "commit(store, draft, delta)"), 2, "RecursionError"),
    ("counter", returning("counter", "input()"), 2, "EOFError"),
    ("counter", f"{COMMIT}    raise SystemExit", 2, "SystemExit"),
    ("counter", f"{COMMIT}    store.value += delta", 2, "may not change its arguments"),
    ("counter", returning("counter", "'3'"), 2, "returned '3'. Return the whole number"),
    ("counter", returning("counter", "True"), 2, "returned True"),
    ("counter", returning("counter", "1.0"), 2, "returned 1.0"),
    ("counter", returning("counter", "10**50"), 2, "The counter holds numbers from"),
    (
        "counter",
        f"{COMMIT}    if delta:\n        return store\n    return 0",
        3,
        "returned Reading",
    ),
    ("counter", "def commit(store, draft):\n    pass", 1, "must take 3 arguments"),
    ("counter", f"async {COMMIT}    pass", 1, "plain function"),
    ("counter", f"{COMMIT}    yield 1", 1, "plain function"),
    ("counter", "", None, "def commit(store, draft, delta):"),
    ("counter", "def one(): pass\ndef two(): pass", None, "It defines one and two"),
    ("counter", f"{COMMIT}    while True: x = 1", 2, "endless loop"),
    ("counter", f"x = 0\nwhile True: x += 1\n{RIGHT}", 2, "endless loop"),
    ("researchers", f"{MERGE}    stored + written", 2, "ends without return"),
    ("researchers", returning("researchers", "set(written)"), 2, "Return a list"),
    ("researchers", returning("researchers", "[stored, written]"), 2, "Each item must be"),
    ("researchers", returning("researchers", "written * 999"), 2, "2,997 items"),
    (
        "researchers",
        f"{MERGE}    x = 1\n    stored += written\n    x = 2\n    return stored",
        3,
        "changed its argument stored",
    ),
    ("researchers", returning("researchers", "[written.pop()]"), 2, "changed its argument written"),
    ("trip", returning("trip", "'conflict' * 99"), 2, "up to 500 characters"),
    ("trip", returning("trip", r"'\ud800'"), 2, "half of a character"),
    ("trip", returning("trip", "Defer"), 2, "Defer.SUGGESTION or Defer.CONFLICT"),
]


def mistake_in(lab, code):
    with pytest.raises(Mistake) as raised:
        checked(lab, code)
    return raised.value


@pytest.mark.parametrize(("lab", "code", "line", "words"), MISTAKES)
def test_a_mistake_names_its_cause_and_line(lab, code, line, words):
    before = sys.stdout, sys.gettrace()
    mistake = mistake_in(lab, code)
    assert words in mistake.message
    assert mistake.line == line
    assert (sys.stdout, sys.gettrace()) == before


def test_a_mistake_in_a_call_shows_the_call():
    mistake = mistake_in("researchers", returning("researchers", "stored[0]"))
    assert mistake.call == "merge(stored=[], written=['A1', 'A2', 'A3'])"


@pytest.mark.parametrize("clause", ["except Exception: pass", "except: break"])
def test_an_endless_loop_cannot_be_swallowed(clause):
    loop = f"    while True:\n        try:\n            while True: x = 1\n        {clause}\n"
    code = f"{COMMIT}{loop}    return store.value + delta"
    assert "endless loop" in mistake_in("counter", code).message


@pytest.mark.parametrize(
    ("lab", "expression"),
    [
        ("counter", "None if store != draft and luck() else store.value + delta"),
        ("counter", "store.value + luck()"),
        ("trip", "list(Defer)[luck()] if patch.edited else patch.planned"),
    ],
)
def test_two_answers_to_one_input_are_reported(lab, expression):
    luck = "import random\nluck = lambda dice=random.Random(1): dice.randrange(2)\n"
    mistake = mistake_in(lab, luck + returning(lab, expression))
    assert "two answers to the same input" in mistake.message
    assert mistake.line == 4


def test_a_function_that_remembers_is_reported():
    code = f"seen = set()\n{MERGE}    seen.update(written)\n    return sorted(seen)"
    assert "two answers" in mistake_in("researchers", code).message


@pytest.mark.parametrize(
    "code",
    [
        "commit = lambda s, d, n: s.value + n",
        f"import functools\n@functools.cache\n{RIGHT}",
        f"def helper(): pass\n{RIGHT}",
        RIGHT.replace("\n", "\r\n"),
        f"{RIGHT}if __name__ == '__main__':\n    1 / 0",
    ],
)
def test_any_way_of_defining_the_function_works(code):
    assert checked("counter", code).failure is None


def test_each_different_call_prints_once():
    printed = []
    checked("researchers", f"{MERGE}    print(len(stored))\n    return written", printed.append)
    assert sorted("".join(printed).split()) == ["0", "0", "2", "3"]


def test_printing_is_bounded():
    printed = []
    with pytest.raises(Mistake):
        checked("counter", "while True: print('again')", printed.append)
    assert "".join(printed) == ("again\n" * MAX_CHARACTERS)[:MAX_CHARACTERS] + CUT
