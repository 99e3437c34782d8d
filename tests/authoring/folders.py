"""A small sound lab, and ways to spoil it."""

import re
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "lease"
#: A state machine with every feature. It takes the place of the built-in lab of its id.
SENT_TWICE = Path(__file__).parents[1] / "released" / "fixtures" / "labs" / "sent-twice"

MODEL = """\
from typing import Literal, NamedTuple
from statelab import Lab, Move, Only, Outcome, Params, Verdict, setting

class Settings(Params):
    mode: Literal["calm", "busy"] = setting("calm", "Mode")
    size: int = setting(1, "Size", between=(1, 3))

class State(NamedTuple):
    moved: tuple = ()

class Tiny(Lab):
    id = "tiny"
    parameters = Settings
    actors = {"a": "Zoë", "b": "Bo"}
    verdicts = {"fine": Verdict("Fine", "end well", fault=False)}

    def initial(self):
        return State()

    def enabled(self, state):
        return [actor for actor in self.actors if actor not in state.moved]

    def step(self, state, actor):
        return State((*state.moved, actor))

    def outcome(self, state):
        return Outcome("fine", {"first": state.moved[0]})

    def snapshot(self, state):
        return {"moved": state.moved}

    def describe(self, before, actor, after):
        return Move("move", f"{self.actors[actor]} moves.")
"""
WITH_RATE = (
    "    size: int",
    '    rate: float = setting(0.5, "Rate", between=(-1, 1.5))\n    size: int',
)
TOML = 'title = "Tiny café"\nsummary = "Two moves."\ntask = "Watch."\n'
LESSON = "## Déjà vu\n\nTwo moves.\n"


def write_lab(folder, *edits, **files):
    """Each edit is (old, new), in model.py. A file's name has __ for / and _ for its dot."""
    model = MODEL
    for old, new in edits:
        assert model.count(old) == 1, old
        model = model.replace(old, new)
    texts = {"model_py": model, "lab_toml": TOML, "lesson_md": LESSON} | files
    return write_folder(folder, **texts)


def write_folder(folder, **files):
    for name, content in files.items():
        path = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def blamed_line(error):
    """The text of the line that a message starts by pointing at."""
    path, number = re.match(r"(.+?\.py), line (\d+)", str(error)).groups()
    return Path(path).read_text("utf-8").splitlines()[int(number) - 1].strip()
