"""The one account of who wrote what, and who could have seen it. Every reader feeds one.

A reader says only how two of its writers stand to each other. What is lost, and how sure that
is, is decided here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import reduce

from statelab.core.differences import Change, Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces import findings
from statelab.traces.evidence import Relation, Weight, weigh
from statelab.traces.findings import name
from statelab.traces.log import Log
from statelab.traces.marks import UNKNOWN, Erasure, Mark, Rewrite, Writer
from statelab.traces.values import as_object, identity, item_id

OWN_KEYS = "Give each writer a key of its own, or save what each one read."


class Ledger:
    def __init__(self, log: Log, relate: Callable[[Writer, Writer], Relation]) -> None:
        self.log = log
        self._relate = relate
        self._root = Mark()
        self._reported: set[Hashable] = set()

    def mark(self, path: Path) -> Mark:
        return reduce(Mark.part, path, self._root)

    def forget(self) -> None:
        """What is in the state now is nobody's to lose."""
        self._root = Mark()

    def accept(self, path: Path, before: Json, after: Json, writer: Writer) -> Rewrite:
        """Enter a write without judging it."""
        rewrite = Rewrite(writer)
        rewrite.value(self.mark(path), before, after, path)
        return rewrite

    def write(
        self, path: Path, before: Json, after: Json, writer: Writer, *, meant: bool = False
    ) -> None:
        """Enter and judge a write. If what it erases is plainly `meant`, only repeats count."""
        rewrite = self.accept(path, before, after, writer)
        for place, held, added in rewrite.appended:
            self.check_repeat(place, held, added, writer)
        harmed: dict[tuple[Writer, Relation], list[Erasure]] = defaultdict(list)
        for erasure in () if meant else rewrite.erased:
            harmed[erasure.by, self._relate(erasure.by, writer)].append(erasure)
        # A list that many filled is one finding, with all their names.
        lists: dict[tuple[Path, Relation], list[Erasure]] = defaultdict(list)
        for (_, relation), erased in harmed.items():
            if relation.overlaps and path:
                self._judge(path, erased, before, after, writer, relation)
            else:
                for erasure in erased:
                    lists[erasure.path, relation].append(erasure)
        for (place, relation), erased in lists.items():
            self._judge(place, erased, None, None, writer, relation)

    def change(self, change: Change, writer: Writer, *, moved: bool) -> None:
        """Enter one operation of a patch. If it removes a value, that may only have `moved`."""
        op, path, before, after = change
        if op == "replace" or not isinstance(index := path[-1], int):
            old, new = ABSENT if op == "add" else before, ABSENT if op == "remove" else after
            self.write(path, old, new, writer, meant=op == "add" or moved)
            return
        parent = self.mark(path[:-1])
        if op == "add":
            parent.first(index).insert(index, Mark(writer, ABSENT))
            return
        authors = dict.fromkeys(parent.first(index + 1).pop(index).writers())
        parent.taken[identity(before)] = writer
        for by in () if moved else authors:
            taken = Erasure("taken", path[:-1], by, before, ABSENT, UNKNOWN)
            self._judge(path[:-1], [taken], None, None, writer, self._relate(by, writer))

    def collide(
        self,
        path: Path,
        base: Json,
        loser: tuple[Writer, Json],
        winner: tuple[Writer, Json],
        relation: Relation,
        *,
        partial: bool = False,
    ) -> None:
        """Two writers each made a value from `base`, and only one value was kept.

        A `partial` value may leave out what it does not change.
        """
        (first, lost), (second, kept) = loser, winner
        mark, rewrite = Mark(), Rewrite(second)
        Rewrite(first).value(mark, base, lost, path)
        rewrite.value(mark, lost, kept, path)
        erased = [e for e in rewrite.erased if e.by == first]
        if partial:
            erased = [e for e in erased if e.how != "restored" or _lists(lost, e.path[len(path) :])]
        if erased and all(erasure.undoes and not erasure.is_item for erasure in erased):
            relation = relation._replace(topic="stale_copy") if partial else relation
        self._judge(path, erased, lost, kept, second, relation, top=True)

    def agree(self, path: Path, value: Json, one: Writer, other: Writer, why: Relation) -> None:
        """Two overlapping writers made the same change. If each meant to add, one is lost."""
        if _counts(value):
            self.log.doubt(
                f"{one.name} and {other.name} both wrote {preview(value)} to {name(path)}. "
                "If each made it from the same earlier value, one change is lost.",
                OWN_KEYS,
                why.topic,
                about=path[:1],
            )

    def check_repeat(self, path: Path, held: list[Json], added: list[Json], writer: Writer) -> None:
        """Check a write that put `added` after the items that a list `held`."""
        if not 0 < len(held) <= len(added):
            return
        if not (starts_with(added, held) or same(added[-len(held) :], held)):
            return
        marks = self.mark(path).first(len(held))[: len(held)]
        authors = [mark.by for mark in marks]
        own = all(by and (by.role or by.name) == (writer.role or writer.name) for by in authors)
        one_value = len(set(map(identity, held))) == 1
        has_ids = all(item_id(item) is not None for item in held)
        # A loop or a later turn may log the same words again.
        if len(added) == len(held) and (own or one_value) and not has_ids:
            return
        unsure = (one_value and (own or same(added[0], added[-1]))) or (
            len(added) == len(held) and all(mark.was is UNKNOWN for mark in marks)
        )
        others = dict.fromkeys(by.name for by in authors if by and by.name != writer.name)
        sure = has_ids or not unsure
        self.log.find(findings.duplicated(path, list(others), writer.name, held, sure=sure))

    def _judge(
        self,
        path: Path,
        erased: list[Erasure],
        earlier: Json,
        later: Json,
        writer: Writer,
        relation: Relation,
        *,
        top: bool = False,
    ) -> None:
        weights = weigh(erased, relation.sight, earlier, later)
        weight = max(weights, default=Weight.NONE)
        erased = [e for e, each in zip(erased, weights, strict=True) if each > Weight.NONE]
        if weight is Weight.POSSIBLE:
            why = findings.perhaps_lost(erased[0], writer, relation)
            advice = OWN_KEYS if relation.overlaps else "Let the agent suggest, and not replace."
            self.log.doubt(why, advice, relation.topic, about=path[:1])
        elif erased:
            # In a loop the same two lanes take turns, and the dump does not mark the rounds.
            pair = path, weight, frozenset({erased[0].by, writer})
            if top or not relation.overlaps or pair not in self._reported:
                self._reported.add(pair)
                lost = findings.lost_part(erased, earlier, len(path))
                for key in reversed(path[1:] if top else ()):
                    lost, path = {key: lost}, path[:-1]
                sure = weight is Weight.PROVED
                self.log.find(findings.loss(path, erased, lost, writer, relation, sure=sure))


def _lists(value: Json, path: Path) -> bool:
    """Whether a write gives a list at `path`. An empty write gives nothing."""
    part = reduce(lambda parent, key: as_object(parent).get(str(key)), path, value)
    return bool(value) and isinstance(part, list)


def _counts(value: Json) -> bool:
    """Whether it could be a count or a collection, and not only a flag or a label."""
    if isinstance(value, dict):
        return any(map(_counts, value.values()))
    return bool(value) and not isinstance(value, bool | str)
