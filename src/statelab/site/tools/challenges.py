"""What the Challenges tab needs to know. web/src/challenges/types.ts declares the same shape."""

from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell, spell_changes
from statelab.course.challenges import Challenge, Predict
from statelab.course.conditions import worded
from statelab.course.grading import result_label
from statelab.site.site import Site


def prepare(site: Site, lab_id: str) -> list[JsonObject]:
    lab = site.course.catalog.lab(lab_id)
    return [_described(challenge, lab) for challenge in site.contents[lab_id].challenges]


def _described(challenge: Challenge, lab: type[AnyLab]) -> JsonObject:
    run = challenge.start(lab)
    return {
        "definition": challenge.model_dump(mode="json"),
        "edition": challenge.edition,
        "start": {"params": spell_changes(run.lab.params), "schedule": list(run.chosen)},
        "question": _question(challenge, run.lab) if isinstance(challenge, Predict) else None,
    }


def _question(challenge: Predict, lab: AnyLab) -> JsonObject:
    choices = challenge.choices or (lab.verdicts if challenge.ask == "verdict" else ())
    return {
        "label": result_label(lab, challenge.ask),
        "choices": [(spell(choice), worded(lab, challenge.ask, choice)) for choice in choices],
    }
