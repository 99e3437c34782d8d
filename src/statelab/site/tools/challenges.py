"""What the Challenges tab needs to know."""

from typing import Literal, TypedDict

from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell
from statelab.course.challenges import Challenge, ChooseSettings, Predict
from statelab.course.conditions import worded
from statelab.course.grading import result_label
from statelab.draw.scene import run_name
from statelab.draw.scene_data import RunName
from statelab.site.site import Site


class ChallengeData(TypedDict):
    id: str
    kind: Literal["predict", "schedule", "settings", "code"]
    #: For a prediction: how many steps may be watched first.
    shown: int
    #: For settings: the ones that the learner may change.
    free: list[str]
    #: The entry of lab.toml, which the page sends back with each answer.
    definition: JsonObject
    edition: str
    start: RunName
    #: For a prediction: what the page's template asks.
    question: JsonObject | None


def prepare(site: Site, lab_id: str) -> list[ChallengeData]:
    lab = site.catalog.lab(lab_id)
    return [_described(challenge, lab) for challenge in site.contents[lab_id].challenges]


def _described(challenge: Challenge, lab: type[AnyLab]) -> ChallengeData:
    run = challenge.start(lab)
    return {
        "id": challenge.id,
        "kind": challenge.kind,
        "shown": challenge.shown if isinstance(challenge, Predict) else 0,
        "free": list(challenge.free) if isinstance(challenge, ChooseSettings) else [],
        "definition": challenge.model_dump(mode="json"),
        "edition": challenge.edition,
        "start": run_name(run),
        "question": _question(challenge, run.lab) if isinstance(challenge, Predict) else None,
    }


def _question(challenge: Predict, lab: AnyLab) -> JsonObject:
    choices = challenge.choices or (lab.verdicts if challenge.ask == "verdict" else ())
    return {
        "label": result_label(lab, challenge.ask),
        "choices": [(spell(choice), worded(lab, challenge.ask, choice)) for choice in choices],
    }
