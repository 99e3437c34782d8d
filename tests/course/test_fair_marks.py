"""Right code passes and wrong code fails on every Python, with a message for a learner."""

import json
from pathlib import Path

import pytest

from statelab.course.code.fstrings import for_this_python
from statelab.course.code.trials import fault_in, run_trials
from statelab.programs.mistakes import ProgramError
from tests.course.built_in import CHALLENGES
from tests.course.right_answers import RIGHT

SAMPLES = sorted((Path(__file__).parent / "fixtures/answers").glob("*.json"))


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_a_sample_is_marked_as_its_name_says(file):
    ((lab, answers),) = json.loads(file.read_bytes())["answers"].items()
    ((name, answer),) = answers.items()
    fault = fault_in(CHALLENGES[f"{lab}/{name}"][0], answer)
    assert bool(fault) == file.name.startswith("wrong"), fault
    assert "Error" not in fault


@pytest.mark.parametrize("key", [key for key, (c, _) in CHALLENGES.items() if c.kind == "code"])
def test_a_right_answer_passes_however_it_is_written(key):
    assert {fault_in(CHALLENGES[key][0], answer) for answer in RIGHT[key]} == {""}


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("sent-twice/charge-once", "await charge(order, price, key={order})"),
        ("sent-twice/charge-once", "await email(order, {order})"),
        ("one-thread/keep-the-new", 'await world.get("zzzzzz")'),
        ("tool-calls/sold-out", 'await world.send("budget", 1)'),
        ("subagents/hand-back", "await work(name, None)"),
    ],
)
def test_a_message_names_the_learners_line_and_gives_no_authors_advice(key, line):
    challenge = CHALLENGES[key][0]
    heading = challenge.program.starter.splitlines()[0]
    try:
        trial = next(run_trials(challenge, f"{heading}\n    {line}"))
        message, number = trial.reason, trial.line
    except ProgramError as error:
        message, number = error.mistake.message, error.mistake.line
    assert number == challenge.program.first_line + 1
    assert "World" not in message


def test_a_value_that_a_check_cannot_read_gets_no_authors_advice():
    answer = 'async def agent(role):\n    await world.put("plan", 1)'
    fault = fault_in(CHALLENGES["trip/merge-the-draft"][0], answer)
    assert ("TypeError" in fault, "assert" in fault) == (True, False)
    assert "return the whole new value" in fault


def test_a_name_that_is_shown_but_hidden_is_explained():
    answer = "async def researcher(position, source):\n    SOURCES"
    fault = fault_in(CHALLENGES["researchers/in-plan-order"][0], answer)
    assert fault.endswith("is not defined. Only the fixed code may use SOURCES.")


# From Python 3.12 on, nothing is rewritten, so Python itself confirms these values.
@pytest.mark.parametrize(
    ("code", "value"),
    [
        ('f"a {" ".join(w)} {{b}}"', "a x y {b}"),
        ("f'{d['k']!r:>{d['n']}}|{d['n'] != 1}'", "  'v'|True"),
        (r'f"{"\n".join(w)}\N{BULLET}\t"', "x\ny\u2022\t"),
        (r'rf"\d{d["n"]}\"" "{}"', r"\d5\"{}"),
        ('f"{f"{f"{d["n"]:02}"}"}".zfill(3)', "005"),
        ('f"{d["k"] = } {d["n"]=:2}"', """d["k"] = 'v' d["n"]= 5"""),
        ('("{" # it\'s\n f"{ {"a": 1}["a"] }"\n \'}\')', "{1}"),
        ('f"{\n  len(w)  # a "comment"\n}" if"a"else b"{"', "2"),
    ],
)
def test_every_python_reads_the_pages_f_strings(code, value):
    rewritten = for_this_python(code)
    assert eval(rewritten, {"w": ["x", "y"], "d": {"k": "v", "n": 5}}) == value
    assert rewritten.count("\n") == code.count("\n")


@pytest.mark.parametrize("code", ['f"{"a"', 'f"{}"', 'f"{"a"}}"', 'f"{"a"!x}"', 'x = "a\nb"'])
def test_a_broken_f_string_stays_broken(code):
    assert for_this_python(code) == code


def test_an_annotation_does_nothing_on_an_older_python_either():
    challenge = CHALLENGES["sent-twice/charge-once"][0]
    keyed = challenge.program.solution.replace('f"charge/{order}"', "keys[0] + str(order)")
    assert "IndexError" in fault_in(challenge, f'keys = []\nx: keys.append("k")\n{keyed}')
