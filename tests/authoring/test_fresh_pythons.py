"""The mistakes that show only in another Python."""

from pathlib import Path

import pytest

import statelab
from statelab.authoring.checks import fresh_pythons
from tests.authoring.folders import TOML, blamed_line, write_lab

STEP = "return State((*state.moved, actor))"


def refusal(folder):
    with pytest.raises(statelab.StatelabError) as refused:
        statelab.open_lab(folder)
    return str(refused.value)


def test_the_order_of_a_set(tmp_path):
    edit = ("[actor for actor in self.actors if", "[actor for actor in set(self.actors) if")
    message = refusal(write_lab(tmp_path, edit))
    assert "order of a set" in message
    assert blamed_line(message).startswith("def enabled")


@pytest.mark.usefixtures("one_python")
def test_a_loop_inside_a_method(tmp_path, monkeypatch):
    monkeypatch.setattr(fresh_pythons, "TIME_LIMIT", 0.3)
    message = refusal(write_lab(tmp_path, (STEP, "while True: actor.upper()")))
    assert "in step: This was still running" in message
    assert blamed_line(message).startswith("while True")


@pytest.mark.usefixtures("one_python")
def test_a_file_that_would_not_reach_the_browser(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edit = ("class State(", 'open("prices.txt").close()\nclass State(')
    message = refusal(write_lab(Path(), edit, prices_txt="3"))
    assert message.startswith("model.py, line 8: FileNotFoundError")
    assert '/ "data"' in message


@pytest.mark.usefixtures("one_python")
def test_an_unknown_parameter_in_lab_toml(tmp_path):
    toml = f'{TOML}[[designs]]\ntitle = "Big"\nparams = {{ sise = 3 }}\n'
    message = refusal(write_lab(tmp_path, lab_toml=toml))
    assert message.startswith(f"{tmp_path / 'lab.toml'}: design 'Big': There is no setting 'sise'")


@pytest.mark.usefixtures("one_python")
def test_the_settings_in_lab_toml_are_walked_too(tmp_path):
    toml = f'{TOML}[[designs]]\ntitle = "Both"\nparams = {{ size = 2, mode = "busy" }}\n'
    edit = (STEP, f"assert self.params.size != 2\n        {STEP}")
    message = refusal(write_lab(tmp_path, edit, lab_toml=toml))
    assert message.endswith("AssertionError. (Seen in: tiny mode=busy size=2)")
