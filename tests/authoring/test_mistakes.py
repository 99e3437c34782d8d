"""Each mistake in a model is reported with its line and its cause."""

import pytest

from statelab import StatelabError
from statelab.authoring.checks.code import check_code
from statelab.authoring.checks.walk import variations, walk
from statelab.authoring.folders import open_catalog
from statelab.site.manifest import Manifest
from tests.authoring.folders import blamed_line, write_lab

BROWSER_FILES = Manifest.load().runtimes["full"].python_files()
STEP = "return State((*state.moved, actor))"
ENABLED = "return [actor for actor in self.actors if actor not in state.moved]"
SNAPSHOT = 'return {"moved": state.moved}'
SIZE = 'size: int = setting(1, "Size", between=(1, 3))'
TOP = "class Settings(Params):"
INITIAL = "    def initial(self):"


def importing(line):
    return TOP, f"{line}\n{TOP}"


def adding(method):
    return INITIAL, f"    {method}\n{INITIAL}"


def stepping(line):
    return STEP, f"{line}\n        {STEP}"


def check(folder):
    (package,) = open_catalog([folder]).added.values()
    check_code(package, BROWSER_FILES)
    return walk(package.lab, variations(package.lab))


# The edits, how the blamed line starts, and what the message says.
MISTAKES = {
    **{
        f"move with {given}": (
            [("Move(", f"(lambda *words: Move(*words, {given}))(")],
            "def describe",
            cause,
        )
        for given, cause in (
            ("read=3", "gave read=3. Give a name, or a list"),
            ("sent={'a', 'b'}", "Give a name, or a list"),
            ("holds='lock'", "Give a dict from names to actors"),
            ("holds={'lock': 'c'}", "'c', which is not among the lab's actors"),
            ("erased={'moved': -1}", "erased -1 writes"),
            ("wrote='movd'", "not in the snapshot. Did you mean moved?"),
        )
    },
    **{
        f"things {given}": (
            [importing("from statelab import Chat"), adding(f"def things(self): return {given}")],
            "def things",
            cause,
        )
        for given, cause in (
            ("Chat('moved')", "Return a list"),
            ("[Chat('movd')]", "not in the snapshot. Did you mean moved?"),
            ("[Chat('moved', seen_by='c')]", "not among the lab's actors"),
            ("[Chat('moved', words=lambda value: 1 / 0)]", "ZeroDivisionError"),
        )
    },
    "syntax": ([("def initial(self):", "def initial(self)")], "def initial", "not valid Python"),
    "indent": ([(STEP, f"x = 1\n          {STEP}")], "return State((", "unexpected indent"),
    "return outside": ([importing("return")], "return", "not valid Python"),
    "at import": ([importing("1 / 0")], "1 / 0", "ZeroDivisionError"),
    "exit": ([importing("raise SystemExit(0)")], "raise", "SystemExit"),
    "not installed": ([importing("import no_such_one")], "import", "No module named"),
    "not in a browser": ([importing("import rich.table")], "import rich", "has no module rich"),
    "standard, but not there": ([importing("import venv")], "import venv", "has no module venv"),
    "host only": ([importing("from statelab.cli import main")], "from", "no module statelab.cli"),
    "in a function": ([adding("def f(self): import tkinter")], "def f", "no module tkinter"),
    "no method": ([("def snapshot", "def picture")], "class Tiny", "Add snapshot(self, state)"),
    "no self": ([("step(self, state", "step(state")], "def step", "def step(self, state, actor)"),
    "no id": ([('id = "tiny"', "")], "class Tiny", "has no id"),
    "no actors": ([("actors = {", "people = {")], "class Tiny", "has no actors"),
    "no parameters": ([("parameters = Settings", "")], "class Tiny", "has no parameters"),
    "parameters": ([("= Settings", "= Settings()")], "parameters", "extends statelab.Params"),
    "id": ([('"tiny"', '"../Tiny"')], "id =", "cannot name a page"),
    "id of a page": ([('"tiny"', '"index"')], "id =", "uses the name 'index'"),
    "version": ([adding('version = "1.0"')], "version", "whole number"),
    "actor list": ([('{"a": "Zoë", "b": "Bo"}', '["a", "b"]')], "actors", "must be a dict"),
    "actor name": ([('"b": "Bo"', '"b, c": "Bo"')], "actors", "cannot carry the name 'b, c'"),
    "actor twins": ([('"b": "Bo"', '"A": "Bo"')], "actors", "'a' and 'A' are one name"),
    "verdict": ([('Verdict("Fine", "end well", fault=False)', '"Fine"')], "verdicts", "Verdict("),
    **{
        f"parameter {name}": ([("size:", f"{name}:")], f"{name}:", cause)
        for names, cause in (
            ("lab step schedule", "meaning of its own"),
            ("title hidden onclick", "HTML attribute"),
            ("maxSize größe", "Use a to z"),
        )
        for name in names.split()
    },
    "no default": ([(SIZE, "size: int")], "size", "has no default"),
    "default": ([("setting(1,", "setting(9,")], "size", "not allowed: size cannot be 9"),
    "choice": ([('setting("calm"', 'setting("clam"')], "mode", "'calm' or 'busy'"),
    "only": ([("between=(1, 3)", 'only=Only(lambda p: p.mood, "")')], "size", "AttributeError"),
    "type": ([("size: int", 'size: "Whole"')], "class Settings", "define `Whole`"),
    "identity": ([adding("def identity(self, s): return len(s.moved)")], "def id", "is equal for"),
    "init": ([adding("def __init__(self, params): pass")], "def __init__", "super().__init__"),
    "one setting": ([stepping("1 / (self.params.size - 3)")], "1 /", "tiny size=3"),
    "one schedule": ([stepping('assert state.moved != ("b",)')], "assert", "--schedule b)"),
    "no return": ([(STEP, "pass")], "def step", "returned None"),
    "unhashable": ([("return State()", "return State([])")], "def initial", "not hashable"),
    "an object": ([("return State()", "return object()")], "def initial", "equals no other"),
    "an object inside": (
        [importing("class Box: pass"), ("return State()", "return State((Box(),))")],
        "def initial",
        "equals no copy",
    ),
    "mutation": (
        [
            importing("from dataclasses import dataclass"),
            ("class State(NamedTuple):", "@dataclass(unsafe_hash=True)\nclass State:"),
            (STEP, "state.moved += (actor,)\n        return state"),
        ],
        "def step",
        "changed what it was given",
    ),
    "memory": (
        [importing("CALLS = iter(range(9999))"), (STEP, "return State((actor, next(CALLS)))")],
        "def step",
        "two answers",
    ),
    "chance": (
        [importing("import random"), stepping("random.random()")],
        "random.",
        "Random(seed)",
    ),
    "renamed chance": ([importing("from uuid import uuid4 as u"), stepping("u()")], "u()", "uuid4"),
    "clock": ([importing("from datetime import date"), stepping("date.today()")], "date.", "clock"),
    "unseeded": (
        [importing("from random import Random"), (SNAPSHOT, 'return {"n": Random().random()}')],
        "def snapshot",
        "two answers",
    ),
    "undeclared actor": ([(ENABLED, 'return ["c"]')], "def enabled", "'c', which is not among"),
    "set of actors": ([(ENABLED, 'return {"a"}')], "def enabled", "Return a list"),
    "actor twice": ([(ENABLED, 'return ["a", "a"]')], "def enabled", "each actor once"),
    "choose": ([adding('def choose(self, s, e): return "a"')], "def choose", "only b could"),
    "undeclared verdict": ([('Outcome("fine"', 'Outcome("fin"')], "def outcome", "mean fine?"),
    "outcome": ([("return Outcome(", "return (")], "def outcome", "Return Outcome("),
    "metric": ([('{"first"', '{"verdict"')], "def outcome", "metric named 'verdict'"),
    "set in snapshot": ([(SNAPSHOT, 'return {"moved": set()}')], "def snapshot", "not JSON"),
    "nan": ([(SNAPSHOT, 'return {"n": float("nan")}')], "def snapshot", "not JSON"),
    "snapshot": ([(SNAPSHOT, "return state")], "def snapshot", "Give a dict"),
    "describe": ([('Move("move", ', "(")], "def describe", "Return Move("),
    "faults": ([adding("def faults(self, o): return []")], "def faults", "Map verdicts"),
    "waits for ever": (
        [stepping('if actor == "b" and not state.moved: return state')],
        "def enabled",
        "comes back to a state",
    ),
    "retries for ever": (
        [
            stepping(
                'if actor == "b" and "a" not in state.moved: return State((sum(state.moved) + 1,))'
            )
        ],
        "def enabled",
        "after 1,000 steps",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_reported(name, tmp_path):
    edits, line, cause = MISTAKES[name]
    with pytest.raises(StatelabError) as refusal:
        check(write_lab(tmp_path, *edits))
    assert cause in str(refusal.value)
    assert blamed_line(refusal.value).startswith(line)


SOUND = {
    "as it is": [],
    "seeded chance": [importing("import random"), stepping("random.Random(1).random()")],
    "optional import": [importing("try:\n    import venv\nexcept ImportError:\n    pass")],
    "a script too": [importing('if __name__ == "__main__":\n    import rich, time; time.time()')],
    "starts like a handler": [("size:", "once:")],
    "a base class": [("class Tiny(Lab):", "class Base(Lab): pass\nclass Tiny(Base):")],
    "refuses a setting": [
        importing("from statelab import StatelabError"),
        adding(
            "def __init__(self, params):\n        super().__init__(params)\n"
            '        if params.size == 3: raise StatelabError("Too big.")'
        ),
    ],
}


@pytest.mark.parametrize("name", SOUND)
def test_what_only_looks_like_a_mistake_passes(name, tmp_path):
    answers = check(write_lab(tmp_path, *SOUND[name]))
    ends = {answer.where for answer in answers if answer.method == "outcome"}
    assert {"tiny --schedule a,b", "tiny mode=busy --schedule b,a"} <= ends


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("class Tiny(Lab):", "class Tiny:"), "It has no lab"),
        (importing("class Other(Lab): pass"), r"more than one lab \(Other and Tiny\)"),
    ],
)
def test_a_model_holds_one_lab(edit, cause, tmp_path):
    with pytest.raises(StatelabError, match=rf"model\.py: .*{cause}"):
        check(write_lab(tmp_path, edit))
