import pytest

from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.lab import Outcome
from statelab.core.runner import set_up
from statelab.core.summary import Summary, share, singular
from statelab.core.words import rounded
from tests.toy_labs import toy


def said(lab_id, max_states=10_000, **params):
    lab = set_up(BUILT_IN.lab(lab_id), params)
    return list(Summary(lab, explore(lab, max_states=max_states)).claims.values())


def test_the_headline_names_the_fault_or_the_good_news():
    assert said("counter", policy="last_write_wins") == ["64 of 70 schedules lose an update"]
    assert said("counter") == ["226 of 226 schedules keep every update"]
    assert said("researchers", execution="sequential") == ["1 of 1 schedule loses a finding"]


def test_a_long_count_is_not_said_twice():
    everything = "All 298,336,028,518,200 schedules keep every update"
    assert said("counter", workers=3, rounds=3) == [everything]


def test_only_a_count_too_long_to_read_is_rounded():
    assert rounded(10**15 - 1) == "999,999,999,999,999"
    assert rounded(2186 * 10**35) == "about 2.19 × 10³⁸"
    assert rounded(10**16 - 1) == "about 1.00 × 10¹⁶"


def test_a_run_with_two_faults_counts_towards_both():
    assert said("counter", policy="last_write_wins", replay=False) == [
        "64 of 70 schedules lose an update",
        "70 of 70 schedules leave a gap in recovery",
    ]


def test_a_check_that_stopped_early_gives_no_good_news():
    assert said("counter", max_states=97) == []


def test_a_check_that_stopped_early_reports_the_faults_that_it_saw():
    lab = toy(enabled=lambda s: "" if "a" in s or len(s) > 9 else "ab")
    lab.outcome = lambda state: Outcome("bad", {})
    assert Summary(lab, explore(lab, max_states=4)).claims == {
        "bad": "At least 1 schedule goes wrong"
    }


@pytest.mark.parametrize(
    ("many", "one"),
    [("lose it", "loses it"), ("miss", "misses"), ("copy it", "copies it"), ("stay", "stays")],
)
def test_singular(many, one):
    assert singular(many) == one


def test_a_share_is_never_rounded_to_none_or_all():
    huge = 10**400
    shares = [share(count, huge) for count in (0, 1, huge // 3, huge - 1, huge)]
    assert shares == ["0%", "<0.1%", "33.3%", ">99.9%", "100%"]
