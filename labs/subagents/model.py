"""Two subagents each get a copy of the parent's state, edit it, and hand something back."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from statelab import (
    Harm,
    Move,
    Outcome,
    Params,
    Program,
    ProgramStep,
    Thing,
    Verdict,
    World,
    setting,
)

from . import things
from .words import RESULTS, items, word

EDITS = {"a": "+A", "b": "+B"}


class Settings(Params):
    design: Literal["whole_state", "changes_only", "three_way"] = setting(
        "whole_state",
        "Design",
        "What a subagent hands back.",
        choices={"three_way": "Three-way merge"},
        meanings={
            "whole_state": "Hands back its whole copy, with the parts that it did not touch.",
            "changes_only": "Hands back only what it changed.",
            "three_way": "Hands back its change, which is merged only if that file is unchanged.",
        },
    )
    work: Literal["two_files", "one_file", "list"] = setting(
        "two_files",
        "They work on",
        choices={"list": "A list"},
        meanings={
            "two_files": "A edits app, and B edits docs. A file that comes back replaces the old.",
            "one_file": "Both edit app.",
            "list": "Each adds a note. A list that comes back is added to the parent's.",
        },
    )


async def whole_state(world: World, file: str, edit: str) -> None:
    copy = await world.get("files")
    await world.think("edit")
    copy[file] += edit
    await world.update("files", lambda files: files | copy)


async def changes_only(world: World, file: str, edit: str) -> None:
    copy = await world.get("files")
    await world.think("edit")
    change = {file: copy[file] + edit}
    await world.update("files", lambda files: files | change)


async def three_way(world: World, file: str, edit: str) -> None:
    base = (await world.get("files"))[file]
    await world.think("edit")
    change = {file: base + edit}
    merged = await world.update("files", lambda f: f | change if f[file] == base else f)
    if merged[file] != change[file]:
        await world.send("conflicts", change[file])


async def whole_list(world: World, note: str) -> None:
    copy = await world.get("notes")
    await world.think("edit")
    copy.append(note)
    await world.update("notes", lambda notes: notes + copy)


async def new_notes_only(world: World, note: str) -> None:
    await world.get("notes")
    await world.think("edit")
    change = [note]
    await world.update("notes", lambda notes: notes + change)


def lost_edits(state: dict[str, Any]) -> int:
    """An edit that was reported as a conflict is not lost."""
    kept = "".join([*state["files"].values(), *state.get("conflicts", [])])
    return sum(edit not in kept for edit in EDITS.values())


def edit_lost(state: dict[str, Any]) -> None:
    assert not lost_edits(state), "An edit is gone, and nobody was told."


def conflict(state: dict[str, Any]) -> None:
    assert not state.get("conflicts"), "An edit was not merged, and the parent must decide."


def doubled(state: dict[str, Any]) -> None:
    assert len(state["notes"]) == len(set(state["notes"])), "A note is in the list twice."


class Subagents(Program[Settings]):
    id = "subagents"
    parameters = Settings
    actors: ClassVar = {"a": "Subagent A", "b": "Subagent B"}
    verdicts: ClassVar = {
        "edit_lost": Verdict("Edit lost", "lose an edit"),
        "doubled": Verdict("Notes doubled", "double a note"),
        "conflict": Verdict("Conflict reported", "report a conflict"),
        "ok": Verdict("Both edits kept", "keep both edits", fault=False),
    }
    metric_labels: ClassVar = {"result": "The parent has"}
    value_labels: ClassVar = RESULTS

    def world(self) -> World:
        design = self.params.design
        if self.params.work == "list":
            world = World(notes=["task"])
            add_note = whole_list if design == "whole_state" else new_notes_only
            for name in EDITS:
                world.start(name, add_note, world, name.upper())
            world.at_end(doubled)
            return world

        files = {"app": "old", "docs": "old"}
        world = World(files=files, conflicts=[]) if design == "three_way" else World(files=files)
        subagent = {"whole_state": whole_state, "changes_only": changes_only}.get(design, three_way)
        file_of_b = "docs" if self.params.work == "two_files" else "app"
        world.start("a", subagent, world, "app", EDITS["a"])
        world.start("b", subagent, world, file_of_b, EDITS["b"])
        world.at_end(edit_lost)
        world.at_end(conflict)
        return world

    def measure(self, state: dict[str, Any]) -> dict[str, int | str]:
        notes = state.get("notes", [])
        return {
            "edits_lost": 0 if notes else lost_edits(state),
            "conflicts": len(state.get("conflicts", [])),
            "extra_notes": len(notes) - len(set(notes)),
            "result": ", ".join(items(notes or state["files"])),
        }

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        if outcome.verdict == "edit_lost":
            return {"edit_lost": Harm("lost", outcome.metrics["edits_lost"], "edit")}
        return super().faults(outcome)

    def things(self) -> list[Thing]:
        return things.versions(self.params.work)

    def word(self, step: ProgramStep) -> Move:
        return word(step)
