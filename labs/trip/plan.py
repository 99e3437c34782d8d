"""The shared document, and the script that the agent and the person follow."""

import json
from functools import lru_cache
from typing import Literal, NamedTuple

import jsonpatch
from jsonpointer import resolve_pointer

from statelab.core.jsontext import Json, JsonObject

Operations = list[JsonObject]

OPENING_PLAN = {
    "title": "Lisbon weekend",
    "budget": 400,
    "activities": [
        {"name": "Tram 28", "time": "10:00", "note": ""},
        {"name": "Sunset sail", "time": "18:30", "note": ""},
    ],
}
DINNER = {"name": "Fado dinner", "time": "21:00", "note": ""}
ACTIVITIES = ("tram", "sail", "dinner")

#: Every field that the plan can have, and what a sentence calls it.
FIELDS = {"/title": "title", "/budget": "budget"} | {
    f"/activities/{index}/{part}": f"{activity} {part}"
    for index, activity in enumerate(ACTIVITIES)
    for part in DINNER
}


class Plan(NamedTuple):
    """The document, held as JSON text so that a state is hashable."""

    text: str = "{}"

    @property
    def document(self) -> JsonObject:
        document: JsonObject = json.loads(self.text)
        return document

    def get(self, path: str) -> Json:
        """A field's value, or None if the plan has no such field yet."""
        return _field(self, path)

    def patched(self, operations: Operations) -> "Plan":
        return Plan(json.dumps(jsonpatch.apply_patch(self.document, operations, in_place=True)))

    def with_field(self, path: str, value: Json) -> "Plan":
        return _with_field(self, path, value)


# Each keystroke folds the reader's whole history again, under three strategies. Little is new.
@lru_cache(1024)
def _field(plan: Plan, path: str) -> Json:
    return resolve_pointer(plan.document, path, None)


@lru_cache(1024)
def _with_field(plan: Plan, path: str, value: str | int) -> Plan:
    return plan.patched(replacement(path, value))


class Intent(NamedTuple):
    """Something that the agent has to say."""

    kind: Literal["title", "note", "activity"]
    path: str
    text: str

    def planned_from(self, value: str) -> str:
        """A title replaces the value that the agent saw. A note extends it."""
        return f"{value} · {self.text}" if self.kind == "note" and value else self.text


AGENT_WRITES = (
    Intent("note", "/activities/0/note", "Board at Martim Moniz"),
    Intent("title", "/title", "Lisbon by tram and sail"),
    Intent("note", "/activities/1/note", "Departs 18:30 from Doca"),
    Intent("activity", "/activities/-", DINNER["name"]),
)
#: By the scripted step at which the default schedule makes each.
PERSON_EDITS: dict[int, tuple[str, str | int]] = {
    5: ("/title", "Our anniversary trip"),
    8: ("/activities/1/note", "Bring jackets"),
    11: ("/budget", 450),
}
#: The snapshot, then a draft and an arrival for each write.
AGENT_STEPS = 1 + 2 * len(AGENT_WRITES)
SCRIPTED_STEPS = AGENT_STEPS + len(PERSON_EDITS)


def replacement(path: str, value: Json) -> Operations:
    return [{"op": "replace", "path": path, "value": value}]


def guard(path: str, seen: Json) -> Operations:
    return [{"op": "test", "path": path, "value": seen}]
