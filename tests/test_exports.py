import subprocess
import sys

import statelab


def test_the_public_names():
    """Each is a promise. Add to this list with care, and never take from it."""
    for_authors = ["Harm", "Lab", "Move", "Only", "Outcome", "Params", "Verdict", "setting"]
    for_authors += ["AsyncioProgram", "Program", "ProgramStep", "World", "open_lab"]
    for_authors += ["Chat", "Document", "Item", "ItemList", "Moment", "Number", "Thing"]
    for_everyone = ["Replay", "StatelabError", "compare", "explore", "inspect", "load", "run"]
    for_everyone += ["check"]
    assert statelab.__all__ == sorted(for_authors + for_everyone)
    assert all(callable(getattr(statelab, name)) for name in statelab.__all__)


def test_the_inspector_is_imported_on_first_use():
    code = """
import sys, statelab
print("statelab.traces" in sys.modules)
print(statelab.inspect('[{"type": "STATE_SNAPSHOT", "snapshot": {"n": 1}}]').final_state)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.splitlines() == ["False", "{'n': 1}"]
