import subprocess
import sys

import pytest

from labs.counter.model import Counter
from statelab import api
from statelab.core.errors import StatelabError


class Mine(Counter):
    id = "mine"


def test_a_lab_class_stands_in_for_a_name():
    params = {"policy": "last_write_wins"}
    for function in (api.run, api.explore):
        by_name = function("counter", params).to_json()
        assert function(Mine, params).to_json() == by_name.replace('"counter"', '"mine"')


@pytest.mark.parametrize("lab", [dict, None, "count"])
def test_anything_else_is_refused(lab):
    with pytest.raises(StatelabError, match="There is no lab"):
        api.explore(lab)


def test_running_a_lab_imports_nothing_for_loading_or_exploring():
    code = "import sys, statelab; statelab.run('counter'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "statelab.api" in loaded
    heavy = {f"statelab.core.{name}" for name in ("verification", "comparison", "explorer")}
    assert not heavy.intersection(loaded)
