import subprocess
import sys
from importlib import import_module

import pytest

from labs.counter.model import Counter
from statelab import api
from statelab.authoring.catalog import BUILT_IN
from statelab.core.errors import StatelabError


class Mine(Counter):
    id = "mine"


def test_a_lab_class_stands_in_for_a_name():
    params = {"policy": "last_write_wins"}
    for function in (api.run, api.explore):
        by_name = function("counter", params).to_json()
        assert function(Mine, params).to_json() == by_name.replace('"counter"', '"mine"')


@pytest.mark.parametrize("lab", [dict, print, None, "count"])
def test_anything_else_is_refused(lab):
    with pytest.raises(StatelabError, match="There is no lab"):
        api.explore(lab)


def test_running_a_lab_imports_neither_asyncio_nor_what_reads_files():
    code = "import sys, statelab; statelab.run('counter'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "statelab.api" in loaded
    heavy = {"asyncio", "statelab.replays.verification", "statelab.replays.comparison"}
    assert all(map(import_module, heavy))
    assert not heavy.intersection(loaded)


def test_a_labs_modules_are_imported_by_its_id():
    from statelab.labs.counter import model
    from statelab.labs.counter.model import Counter as Imported

    assert model.Counter is Imported is BUILT_IN.lab("counter")
    for missing in ("statelab.labs.nothing", "statelab.labs.counter.nothing"):
        with pytest.raises(ModuleNotFoundError, match=missing):
            import_module(missing)
