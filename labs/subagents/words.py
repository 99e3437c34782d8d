"""Each step of a subagent, in the story's terms."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from statelab import Move, ProgramStep

#: The code writes a file with A's edit as "old+A".
VERSIONS = {
    "old+A": "A's edit",
    "old+B": "B's edit",
    "old+A+B": "edits A and B",
    "old+B+A": "edits B and A",
}
RESULTS = {
    f"app: {app}, docs: {docs}": f"{in_app} in app, and {in_docs} in docs"
    for (app, in_app), (docs, in_docs) in product([("old", "no edit"), *VERSIONS.items()], repeat=2)
}


def items(value: dict[str, str] | list[str]) -> list[str]:
    """Each file with its text, or each note."""
    return value if isinstance(value, list) else [f"{name}: {value[name]}" for name in value]


def handed_back(variables: Mapping[str, Any]) -> Any:
    return variables.get("change") or variables["copy"]


def word(step: ProgramStep) -> Move:
    who, file = step.who, step.variables.get("file")
    match step.operation:
        case "get":
            return step.say("copy", f"{who} starts, with its own copy of the parent's {step.key}.")
        case "think" if file:
            return step.say("edit", f"{who} edits {file} in its copy. Nobody else can see that.")
        case "think":
            return step.say("edit", f"{who} adds a note to its copy. Nobody else can see that.")
        case "send":
            text = f"{who} reports a conflict in {file}, with its version. The parent must decide."
            return step.say("report", text)
    return _files_handed_back(step, file) if file else _notes_handed_back(step)


def _files_handed_back(step: ProgramStep, file: str) -> Move:
    result, files = handed_back(step.variables), step.before["files"]
    original = {name: text.removesuffix(step.variables["edit"]) for name, text in result.items()}
    stale = [name for name in result if original[name] != files[name]]
    handed = f"{step.who} hands back {'both files' if len(result) > 1 else f'only {file}'}."
    if step.after["files"] == files:
        text = f"{handed} That file has changed since the copy, so the parent does not merge it."
        return step.say("hand_back", text, wrote=[], refused="files")
    if not stale:
        return step.say("hand_back", f"{handed} The parent now has {step.actor.upper()}'s edit.")
    other = "B" if step.actor == "a" else "A"
    cause = f"Its version lacks {other}'s edit, and replaces the parent's."
    if file not in stale:
        cause = f"It never touched {stale[0]}, but its old copy undoes {other}'s edit."
    return step.say("hand_back", f"{handed} {cause}", erased="files")


def _notes_handed_back(step: ProgramStep) -> Move:
    if "change" in step.variables:
        return step.say("hand_back", f"{step.who} hands back only its note. The parent adds it.")
    text = f"{step.who} hands back its whole list. The parent adds all of it, even what it had."
    return step.say("hand_back", text)
