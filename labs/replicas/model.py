"""Each owner of a copy makes one edit. Its change reaches each other copy at any later time."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import permutations
from typing import ClassVar, Literal, NamedTuple

from statelab import Harm, Lab, Move, Outcome, Params, Thing, Verdict, setting
from statelab.core.jsontext import JsonObject

from . import things
from .designs import DESIGNS, IDS, Change, Edit, PackingList
from .words import NAMES, Event, sentence

OWNERS = tuple(NAMES)
#: Each actor's sender and receiver. An owner's own edit goes to its own copy.
ROUTES = {owner: (n, n) for n, owner in enumerate(OWNERS)} | {
    f"{OWNERS[a]}_to_{OWNERS[b]}": (a, b) for a, b in permutations(range(len(OWNERS)), 2)
}
#: Two edits cross. The agent edits only when it has both.
USUAL_ORDER = (
    *("ana", "ben", "ben_to_ana", "ana_to_ben", "ben_to_agent", "ana_to_agent"),
    *("agent", "agent_to_ben", "agent_to_ana"),
)
STARTS = {"items": ("tent", "stove"), "one_field": ("tent", "stove", "socks: 1")}
EDITS = {
    "items": (Edit("add", "hat"), Edit("remove", "stove"), Edit("add", "map")),
    "one_field": (Edit("set", "socks: 2"), Edit("set", "socks: 4"), Edit("add", "map")),
}


class ReplicasParams(Params):
    design: Literal["index_patches", "whole_document", "crdt"] = setting(
        "index_patches",
        "Design",
        "What a copy sends to the others.",
        choices={"index_patches": "Positions", "whole_document": "Whole list", "crdt": "CRDT"},
        meanings={
            "index_patches": "Sends a JSON Patch, such as “remove position 1”.",
            "whole_document": "Sends the whole list and the time. Each copy keeps the newest.",
            "crdt": "Gives each item an id that never changes, and sends “remove A2”.",
        },
    )
    edits: Literal["items", "one_field"] = setting(
        "items",
        "Ana and Ben edit",
        choices={"items": "Different items", "one_field": "The same field"},
        meanings={
            "items": "Ana adds a hat, and Ben removes the stove.",
            "one_field": "Ana sets the pairs of socks to 2, and Ben sets them to 4.",
        },
    )
    copies: int = setting(3, "Copies", "The third is the agent's. It adds a map.", between=(2, 3))


class State(NamedTuple):
    #: For each copy, the changes that it has, in the order that it got them.
    histories: tuple[tuple[Change, ...], ...]
    #: Each owner's change, once it is made.
    made: tuple[Change | None, ...]


class Replicas(Lab[ReplicasParams, State]):
    id = "replicas"
    parameters = ReplicasParams
    actors: ClassVar = {
        actor: " → ".join(OWNERS[n].title() for n in dict.fromkeys(route))
        for actor, route in ROUTES.items()
    } | {"agent": "Agent C"}  # The letters A, B and C mark the three in the code.
    verdicts: ClassVar = {
        "wrong_item": Verdict("Wrong item", "remove the wrong item"),
        "copies_differ": Verdict("Copies differ", "leave the copies different"),
        "edit_lost": Verdict("Edit lost everywhere", "lose an edit from every copy"),
        "all_kept": Verdict("Equal, nothing lost", "end equal, with no loss", fault=False),
    }
    metric_labels: ClassVar = {"anas_list": "Ana's list"}

    def __init__(self, params: ReplicasParams) -> None:
        super().__init__(params)
        self.owners = OWNERS[: params.copies]
        self.routes = {a: route for a, route in ROUTES.items() if max(route) < params.copies}
        self.start = STARTS[params.edits]
        self.list_after = cache(partial(DESIGNS[params.design], self.start))

    def initial(self) -> State:
        return State(((),) * len(self.owners), (None,) * len(self.owners))

    def enabled(self, state: State) -> list[str]:
        return [
            actor
            for actor, (sender, receiver) in self.routes.items()
            if (state.made[sender] is None) == (sender == receiver)
            and state.made[sender] not in state.histories[receiver]
        ]

    def step(self, state: State, actor: str) -> State:
        sender, receiver = self.routes[actor]
        histories, made = list(state.histories), list(state.made)
        change = made[sender] = made[sender] or self._edit(state, sender)
        histories[receiver] += (change,)
        return State(tuple(histories), tuple(made))

    def _edit(self, state: State, client: int) -> Change:
        time = sum(map(bool, state.made)) + 1 if self.params.design == "whole_document" else 0
        seen = self.list_after(state.histories[client])
        return Change(client, EDITS[self.params.edits][client], seen, time)

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        return min(enabled, key=USUAL_ORDER.index)

    def lists(self, state: State) -> list[PackingList]:
        return [self.list_after(history) for history in state.histories]

    def lost_edits(self, state: State) -> list[Change]:
        """Those that no copy shows. To replace a value that you have seen is no loss."""
        changes, copies = [change for change in state.made if change], self.lists(state)
        replaced = {Edit("set", c.seen[-1]) for c in changes if c.edit.verb == "set"}
        wanted = (change for change in changes if change.edit not in replaced)
        return [change for change in wanted if not any(map(change.edit.shows_in, copies))]

    def wrongly_removed(self, state: State, copy: PackingList) -> list[str]:
        """The items that this copy lacks and another has, though nobody removed them."""
        removed = {c.edit.value for c in state.made if c and c.edit.verb == "remove"}
        elsewhere = {item for other in self.lists(state) for item in other if item in IDS}
        return sorted(elsewhere - removed - set(copy))

    def outcome(self, state: State) -> Outcome:
        lists = self.lists(state)
        metrics: JsonObject = {
            "different_lists": len(set(lists)),
            "wrong_removals": sum(len(self.wrongly_removed(state, copy)) for copy in lists),
            "edits_lost": len(self.lost_edits(state)),
            "anas_list": ", ".join(lists[0]),
        }
        return Outcome(next(iter(self.faults(Outcome("", metrics))), "all_kept"), metrics)

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        lists, wrong, lost = (
            int(str(outcome.metrics[name]))
            for name in ("different_lists", "wrong_removals", "edits_lost")
        )
        harms = {
            "wrong_item": Harm("removed", wrong, "wrong item", loss=True),
            "copies_differ": Harm("ended with", lists if lists > 1 else 0, "different list"),
            "edit_lost": Harm("lost", lost, "edit"),
        }
        return {verdict: harm for verdict, harm in harms.items() if harm.amount}

    def snapshot(self, state: State) -> JsonObject:
        copies = zip(self.owners, map(list, self.lists(state)), strict=True)
        on_the_way = [actor for actor in self.enabled(state) if actor not in self.owners]
        return {**dict(copies), "on_the_way": on_the_way}

    def event(self, before: State, actor: str, after: State) -> Event:
        receiver = self.routes[actor][1]
        old, new = (state.histories[receiver] for state in (before, after))
        lists = self.list_after(old), self.list_after(new)
        return Event(self.params.design, receiver, new[-1], *lists, earlier=old)

    def things(self) -> list[Thing]:
        return things.lists(self.owners, self.params.design)

    def describe(self, before: State, actor: str, after: State) -> Move:
        event = self.event(before, actor, after)
        sender, copy, text = OWNERS[event.change.client], OWNERS[event.receiver], sentence(event)
        if sender == copy:
            return Move("edit", text, wrote=copy, sent=sender)
        if event.old == event.new:
            return Move(event.action, text, refused=copy, received=sender)
        return Move(event.action, text, wrote=copy, received=sender)
