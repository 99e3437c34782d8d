"""Hypothesis strategies for random parameters and schedules."""

from hypothesis import reject
from hypothesis import strategies as st

from labs.trip.plan import AGENT_WRITES, FIELDS, SCRIPTED_STEPS
from statelab.authoring.catalog import BUILT_IN
from statelab.core.errors import StatelabError
from statelab.core.params import settings_of
from statelab.core.runner import play, set_up
from tests.contract.every_lab import CATALOG

LAB_IDS = list(BUILT_IN.packages)

_CONTESTED = [intent.path for intent in AGENT_WRITES if intent.kind != "activity"]
_TEXTS = st.sampled_from(["", "Porto", "<b>&amp;", *(intent.text for intent in AGENT_WRITES)])


@st.composite
def edits(draw):
    """One of the reader's moves in the trip lab, most often on a field that the agent writes."""
    after = draw(st.integers(1, SCRIPTED_STEPS))
    action = draw(st.sampled_from(["set", "set", "accept", "dismiss"]))
    path = draw(st.sampled_from(_CONTESTED * 4 + list(FIELDS)))
    if action != "set":
        return {"after": after, "action": action, "path": path}
    value = draw(st.integers(0, 9999) if path == "/budget" else _TEXTS | st.text(max_size=12))
    claim = draw(st.booleans())
    return {"after": after, "action": action, "path": path, "value": value, "claim": claim}


def _values(setting):
    match setting.kind:
        case "choice":
            return st.sampled_from(list(setting.choices))
        case "switch":
            return st.booleans()
        case "number" if None not in (setting.low, setting.high):
            return st.integers(setting.low, setting.high)
        case "decimal":
            return st.floats(setting.low, setting.high, allow_nan=False, allow_infinity=False)
    return st.lists(edits(), max_size=5) if setting.name == "edits" else st.just(setting.default)


def params(lab_id, **fixed):
    """Any parameters of a lab, as a dict. Each of `fixed` is a value or a strategy."""
    settings = settings_of(CATALOG.lab(lab_id).parameters)
    chosen = {
        name: value if isinstance(value, st.SearchStrategy) else st.just(value)
        for name, value in fixed.items()
    }
    return st.fixed_dictionaries({name: _values(s) for name, s in settings.items()} | chosen)


@st.composite
def labs(draw, lab_id, **fixed):
    try:
        return set_up(CATALOG.lab(lab_id), draw(params(lab_id, **fixed)))
    except StatelabError:  # A lab may forbid some values together.
        reject()


@st.composite
def schedules(draw, lab):
    """Any whole schedule of a lab that is set up."""
    state, schedule = lab.initial(), []
    while enabled := lab.enabled(state):
        schedule.append(draw(st.sampled_from(enabled)))
        state = lab.step(state, schedule[-1])
    return schedule


@st.composite
def runs(draw, lab_id, **fixed):
    lab = draw(labs(lab_id, **fixed))
    return play(lab, draw(schedules(lab)))
