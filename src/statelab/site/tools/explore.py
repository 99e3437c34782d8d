"""The Every schedule tab, already answered for the settings that a lab's page opens with."""

from typing import TypedDict

from statelab.browser.check import DesignData
from statelab.core.explorer import explore
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell_changes
from statelab.core.runner import set_up
from statelab.core.summary import fault_names
from statelab.draw.designs import DesignRow, Designs, decided_by, default_designs, set_up_designs
from statelab.draw.markup import html
from statelab.draw.outcomes import outcomes
from statelab.draw.policy_table import policy_table
from statelab.site.site import Site

#: A larger check would hold up the build, and is left to the reader's browser.
_MAX_STATES = 20_000


class PrebuiltCheck(TypedDict):
    params: dict[str, str]
    #: The answers, by kind of request.
    markup: dict[str, str]


class ExploreData(TypedDict):
    designs: list[DesignData]
    #: The settings that the designs decide, and so the table does not follow.
    decided: list[str]
    prebuilt: list[PrebuiltCheck]


def prepare(site: Site, lab_id: str) -> ExploreData:
    lab, content = site.catalog.lab(lab_id), site.contents[lab_id]
    written = {design.title: design.params for design in content.designs}
    designs = (written or default_designs(lab)) if fault_names(lab) else {}
    openings = [{}, *(one.params for one in content.experiments if one.id == content.opening)]
    labs = {one.params.model_dump_json(): one for one in (set_up(lab, p) for p in openings)}
    return {
        "designs": [{"title": title, "params": params} for title, params in designs.items()],
        "decided": decided_by(designs, lab),
        "prebuilt": [_answers(one, designs) for one in labs.values()],
    }


def _answers(lab: AnyLab, designs: Designs) -> PrebuiltCheck:
    markup = {}
    found = explore(lab, max_states=_MAX_STATES)
    if found.complete:
        markup["check.chart"] = html(outcomes(lab, found))
    rows = [
        DesignRow(title, design, explore(design, max_states=_MAX_STATES))
        for title, design in set_up_designs(lab, designs)
    ]
    if rows and all(row.found.complete for row in rows):
        markup["check.table"] = html(policy_table(lab, designs, rows))
    return {"params": spell_changes(lab.params), "markup": markup}
