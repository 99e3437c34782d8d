import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from statelab.core.explorer import explore
from tests.brute_force import brute_force, counts, unreduced
from tests.contract.every_lab import CATALOG, CONTENT, EVERY_LAB
from tests.strategies import labs


def has_few_schedules(lab):
    found = explore(lab, max_states=600)
    return found.complete and found.schedules <= 1000


@pytest.mark.parametrize("name", EVERY_LAB)
@settings(
    max_examples=30, suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much]
)
@given(data=st.data())
def test_counts_agree_with_brute_force_with_and_without_the_reduction(name, data):
    lab = data.draw(labs(name).filter(has_few_schedules))
    assert counts(lab) == counts(unreduced(lab)) == brute_force(lab)


@pytest.mark.parametrize("name", EVERY_LAB)
def test_the_experiments_show_every_verdict(name):
    lab = CATALOG.lab(name)
    seen = {experiment.run(lab).outcome.verdict for experiment in CONTENT[name].experiments}
    assert seen == set(lab.verdicts)
