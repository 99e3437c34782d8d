"""The chart and the policy table, through the requests that a page makes."""

import json
from xml.etree.ElementTree import tostring

from statelab.authoring.catalog import BUILT_IN
from statelab.browser import answer
from statelab.core.explorer import explore
from statelab.core.lab import Harm
from statelab.core.runner import set_up
from statelab.draw.designs import DesignRow, default_designs, set_up_designs
from statelab.draw.markup import html
from statelab.draw.outcomes import outcomes
from statelab.draw.policy_table import policy_table

DESIGNS = [{"title": "<One>", "params": {}}, {"title": "Two", "params": {"retry": False}}]


def ask(kind, lab="counter", **body):
    reports = []
    reply = answer(kind, json.dumps({"lab": lab, **body}), [], reports.append)
    return json.loads(reply)["result"], [json.loads(report) for report in reports]


def chart(lab_id, max_states=10_000, **params):
    lab = set_up(BUILT_IN.lab(lab_id), params)
    return outcomes(lab, explore(lab, max_states=max_states))


def test_bars_are_in_proportion_to_their_counts():
    first = chart("counter", policy="last_write_wins").find("div[@class='chart']")
    widths = [svg[0].get("width") for svg in first.iter("svg")]
    assert widths == [f"{count / 16:.2%}" for count in (12, 8, 16, 12, 16, 6)]


def test_a_verdicts_only_bar_is_named_for_it():
    [group] = chart("counter", policy="atomic_increment").find("div[@class='chart']")
    [bar] = group
    assert bar.findtext("span/b") == BUILT_IN.lab("counter").verdicts["all_kept"].label


def test_only_loss_is_red():
    def tone(**params):
        return chart("researchers", **params).find("div/p").get("class")

    assert tone() == "headline loss"
    assert tone(merge="reject") == "headline warning"
    assert tone(keys="distinct") == "headline good"


def test_a_harm_decides_its_own_colour_whatever_its_verb():
    counter = BUILT_IN.lab("counter")

    def tone(harm):
        class Reworded(counter):
            def faults(self, outcome):
                return dict.fromkeys(super().faults(outcome), harm)

        lab = set_up(Reworded, {"policy": "last_write_wins"})
        return outcomes(lab, explore(lab)).find("div/p").get("class")

    assert tone(Harm("erased", 1, "edit", loss=True)) == "headline loss"
    assert tone(Harm("lost", 1, "second", loss=False)) == "headline warning"


def test_a_check_that_stopped_early_shows_no_share_and_no_good_news():
    text = tostring(chart("counter", max_states=97), encoding="unicode", method="text")
    assert text.startswith("No fault was found, but one may still be possible")
    assert "at least" in text
    assert "%" not in text
    assert "keep every update" not in text


def test_a_check_that_stopped_early_offers_the_failing_runs_that_it_saw():
    drawn = chart("counter", policy="last_write_wins", workers=4, rounds=4)
    assert drawn.find("div/p").text == "This design fails in at least these ways"
    assert (drawn.get("data-complete"), list(drawn.iter("svg"))) == ("false", [])
    assert len(drawn.findall(".//div[@class='bars loss']/button")) > 1


def test_a_long_check_reports_a_failing_run_once_and_a_quick_one_reports_none():
    def drafts(**params):
        _, reports = ask("check.chart", params={"retry": False, "delta_a": 7, **params})
        return [report["markup"] for report in reports if "markup" in report]

    [draft] = drafts(workers=3, rounds=3)
    assert "Watch a run that loses an update" in draft
    assert drafts(workers=3, rounds=2) == []


def test_a_table_that_stopped_early_says_so_in_every_cell():
    lab = set_up(BUILT_IN.lab("counter"), {})
    designs = default_designs(type(lab))
    rows = [
        DesignRow(t, one, explore(one, max_states=9)) for t, one in set_up_designs(lab, designs)
    ]
    markup = html(policy_table(lab, designs, rows))
    assert markup.count("too many to check") == 6
    assert "Never" not in markup
    assert "Always" not in markup


def test_the_readers_text_stays_text():
    edit = {"after": 12, "action": "set", "path": "/title", "value": '"><img src=x>'}
    markup, _ = ask("check.chart", "trip", params={"edits": json.dumps([edit])})
    assert "&lt;img" in markup
    assert '"><img' not in markup


def test_a_check_that_outlasts_the_pages_time_limit_is_handed_back():
    assert ask("check.chart", params={"workers": 4}, timeLimit=0) == (None, [])
    assert ask("check.table", params={"workers": 4}, designs=DESIGNS, timeLimit=0) == (None, [])


def test_a_long_table_arrives_row_by_row():
    markup, reports = ask("check.table", params={"rounds": 3}, designs=DESIGNS)
    drafts = [report["markup"] for report in reports if "markup" in report]
    assert [table.count("Not checked yet") for table in (*drafts, markup)] == [2, 1, 0]
    assert "&lt;One&gt;" in markup
    assert "904 of 924" in markup
