"""The labs that findings link to."""

from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN, Catalog
from statelab.authoring.teaching import lessons_in
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.course.content import content_of
from statelab.traces import inspect
from statelab.traces.view import overview
from statelab.traces.view.selection import Selection
from tests.traces.dumps import recorded


def linked_run(link):
    page, _, fragment = link.partition("#")
    params = {name: value for name, value in parse_qsl(fragment) if not name.startswith("ui.")}
    step, schedule = int(params.pop("step", 0)), read_schedule(params.pop("schedule", None))
    return play(set_up(BUILT_IN.lab(page.removesuffix(".html")), params), schedule), step


def only(*labs):
    return Catalog({lab: BUILT_IN.packages[lab] for lab in labs})


@pytest.mark.parametrize("topic", lessons_in(BUILT_IN))
def test_each_topic_links_to_runs_that_show_the_fault_and_its_fix(topic):
    (faulty, shown_at), (fixed, fixed_at) = map(linked_run, lessons_in(BUILT_IN)[topic].values())
    assert not fixed.lab.faults(fixed.outcome)
    if topic == "failed_test":
        assert "fails its test" in faulty.steps[shown_at - 1].text
        assert "planned again" in fixed.steps[fixed_at - 1].text
    else:
        assert faulty.lab.faults(faulty.outcome)


def test_a_site_links_only_to_its_own_labs():
    lessons = lessons_in(only("researchers", "counter"))
    assert lessons["forked_thread"] == lessons["stale_session"] != lessons["shared_key"]
    assert lessons["lost_edit"] == lessons["shared_key"]
    inspection = inspect(recorded("adk-shared-key.json"), lessons_in(only("trip")))
    assert inspection.findings[0].explained_by == ""
    assert "<a " not in overview(Selection(inspection))["findings"]["markup"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('shared_key = { fault = "key=shared", fix = "" }', "teaches.shared_key.*keys"),
        ('shared_keys = { fault = "", fix = "" }', "shared_keys"),
    ],
)
def test_a_wrong_declaration_is_refused(tmp_path, line, cause):
    (tmp_path / "lab.toml").write_text(f"[teaches]\n{line}")
    with pytest.raises(StatelabError, match=cause):
        content_of(Catalog(BUILT_IN.packages, {"researchers": [tmp_path]}), "researchers")


def test_an_unanswered_call_links_only_to_a_lab_that_claims_it(tmp_path):
    assert "unanswered_call" not in lessons_in(only("researchers"))
    (tmp_path / "lab.toml").write_text(
        '[teaches]\nunanswered_call = { fault = "a=1", fix = "a=2" }'
    )
    lessons = lessons_in(Catalog(only("counter").packages, {"counter": [tmp_path]}))
    trace = Path(__file__).with_name("cases") / "lg-tool-call-unanswered.json"
    [finding] = inspect(trace.read_bytes(), lessons).findings
    assert (finding.explained_by, finding.fixed_by) == ("counter.html#a=1", "counter.html#a=2")
