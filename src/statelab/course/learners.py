"""Tell which files are one learner's. In doubt, they stay apart."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from statelab.core.errors import quote
from statelab.core.words import listing, shorten
from statelab.course.handin import HandIn
from statelab.course.submissions import Submission


@dataclass(eq=False)
class Learner:
    files: list[Submission] = field(default_factory=list)
    #: What the teacher should know about who this is.
    notes: list[str] = field(default_factory=list)

    @property
    def hand_ins(self) -> list[HandIn]:
        return [file.hand_in for file in self.files if file.hand_in]

    @property
    def name(self) -> str:
        return shorten(next((each.name for each in self.hand_ins if each.name), ""), 200)

    @property
    def student_id(self) -> str:
        return shorten(next((h.student_id for h in self.hand_ins if h.student_id), ""), 200)


def learners_of(files: Sequence[Submission]) -> list[Learner]:
    """In the order of their first files."""
    known: defaultdict[tuple[str, ...], set[Learner]] = defaultdict(set)
    owners: dict[int, Learner] = {}
    # Those that say most about their learner come first, so that the others find all candidates.
    for number, file in sorted(enumerate(files), key=lambda pair: _vagueness(pair[1])):
        learner = owners[number] = _owner(file, known) or Learner()
        learner.files.append(file)
        for clue in _clues(file):
            known[clue].add(learner)
    learners = list(dict.fromkeys(owners[number] for number in range(len(files))))
    _add_notes([learner for learner in learners if learner.hand_ins])
    return learners


def _vagueness(file: Submission) -> tuple[bool, ...]:
    return not file.hand_in, not file.account, not (file.hand_in and file.hand_in.student_id)


def _clues(file: Submission) -> list[tuple[str, ...]]:
    """The best first."""
    clues: list[tuple[str, ...]] = []
    if file.account:
        clues.append(("account", file.account.export, file.account.who))
    if file.hand_in:
        typed = {"id": file.hand_in.student_id, "name": file.hand_in.name}
        clues += [(kind, _folded(text)) for kind, text in typed.items() if text]
    return clues


def _owner(file: Submission, known: dict[tuple[str, ...], set[Learner]]) -> Learner | None:
    for clue in _clues(file):
        candidates = known.get(clue, set())
        if clue[0] != "account":
            candidates = {learner for learner in candidates if not _differs(learner, file)}
        elif file.hand_in and file.account and not file.account.is_sure:
            continue
        if len(candidates) == 1:
            return next(iter(candidates))
    return None


def _differs(learner: Learner, file: Submission) -> bool:
    ids = _distinct([learner.student_id, file.hand_in.student_id if file.hand_in else ""])
    mine, theirs = file.account, (other.account for other in learner.files if other.account)
    return len(ids) > 1 or any(
        mine and mine.export == account.export and mine.who != account.who for account in theirs
    )


def _add_notes(learners: Sequence[Learner]) -> None:
    ids = Counter(_folded(learner.student_id) for learner in learners if learner.student_id)
    names = Counter(_folded(learner.name) for learner in learners if learner.name)
    for learner in learners:
        hand_ins, notes = learner.hand_ins, learner.notes
        if len(hand_ins) > 1:
            notes.append(f"Merged {len(hand_ins)} hand-ins.")
        for noun, texts in (
            ("names", _distinct(each.name for each in hand_ins)),
            ("student IDs", _distinct(each.student_id for each in hand_ins)),
        ):
            if len(texts) > 1:
                notes.append(f"They give the {noun} {listing(map(quote, texts))}.")
        if ids[_folded(learner.student_id)] > 1:
            notes.append("Another learner gave the same student ID.")
        elif not learner.student_id and names[_folded(learner.name)] > 1:
            notes.append("Another learner gave the same name.")
        if ids and not learner.student_id:
            notes.append("No student ID.")


def _distinct(texts: Iterable[str]) -> list[str]:
    return list({_folded(text): text for text in texts if text}.values())


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
