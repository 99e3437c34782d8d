import pytest

import statelab
from statelab import StatelabError
from statelab.core.parsing import read_whole_number


@pytest.mark.parametrize(
    ("typed", "name", "value"),
    [
        ({"policy": "Last-Write-Wins"}, "policy", "last_write_wins"),
        ({" Policy ": " atomic increment\t"}, "policy", "atomic_increment"),
        ({"compensate": "TRUE"}, "compensate", True),
        ({"compensate": "yes"}, "compensate", True),
        ({"crash": " off "}, "crash", False),
        ({"crash": 0}, "crash", False),
        ({"checkpoint-every": " 5 "}, "checkpoint_every", 5),
        ({"workers": 4.0}, "workers", 4),
        ({"delta_a": "+7"}, "delta_a", 7),
        ({"delta_a": "−7"}, "delta_a", -7),
    ],
)
def test_values_are_read_as_people_type_them(typed, name, value):
    read = statelab.run(" Counter", typed).params[name]
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    "typed",
    [
        "1,200",
        "1 200",
        "1\u202f200",
        "1’200",
        "+1,200.00",
        "1200.",
        "01200",
        "\uff11\uff12\uff10\uff10",
        1200.0,
    ],
)
def test_a_whole_number_is_read_as_people_type_it(typed):
    assert read_whole_number(typed) == 1200


@pytest.mark.parametrize(
    "typed", ["0-3", "1,2", "0,500", "1234,567", "1.200", "9" * 19, True, [1], None]
)
def test_what_may_be_another_number_is_not_guessed(typed):
    assert read_whole_number(typed) is None


def test_a_choice_can_be_named_by_its_label():
    assert statelab.run("researchers", {"keys": "one key each"}).params["keys"] == "distinct"


def edit(**changes):
    return {"edits": [{"after": 1, "action": "set", "path": "/title", "value": "x"} | changes]}


@pytest.mark.parametrize(
    ("lab", "typed", "message"),
    [
        ("conter", {}, "no lab 'conter'. Did you mean counter?"),
        ("counter", {"polcy": "x"}, "no setting 'polcy'. Did you mean policy?"),
        ("counter", {"policy": "last_writer_wins"}, "Did you mean last_write_wins?"),
        ("counter", {"workers": 5}, "workers cannot be 5. Use a whole number from 2 to 4."),
        ("counter", {"workers": "2.5"}, "workers cannot be '2.5'"),
        ("counter", {"rounds": True}, "rounds cannot be True"),
        ("counter", {"rounds": ""}, "rounds is empty"),
        ("counter", {"rounds": "9" * 5000}, "rounds cannot be '999"),
        ("counter", {"crash": "maybe"}, "Use on or off."),
        ("counter", {"crash": "on", "CRASH": "off"}, "crash is given twice"),
        ("counter", ["crash"], "a mapping of names to values"),
        ("trip", {"edits": "[{"}, "edits takes JSON. This JSON is cut off"),
        ("trip", {"edits": "7"}, "edits cannot be 7. Use a list"),
        ("trip", edit(after=13), "edits, item 1, after cannot be 13"),
        ("trip", edit(path="/titel"), "Did you mean /title?"),
        ("trip", edit(path="/budget"), "budget must be a whole number"),
        ("trip", edit(value="x" * 501), "up to 500 characters, not 501"),
        ("trip", {"edits": edit()["edits"] * 201}, "up to 200 edits, not 201"),
    ],
)
def test_a_refusal_names_the_cause(lab, typed, message):
    with pytest.raises(StatelabError) as refusal:
        statelab.run(lab, typed)
    assert message in str(refusal.value)
    assert len(str(refusal.value)) < 400
