import fcntl
import pickle

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

pytest.register_assert_rewrite("tests.browser.walker")

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws constants from the modules that are imported, and those depend on which
# tests a process has run before. It has no setting that turns this off.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """`once(name, make)` is `make()`, computed by only one of the processes that run the tests."""
    own = tmp_path_factory.getbasetemp()
    folder = own if worker_id == "master" else own.parent

    def shared(name, make):
        with (folder / f"{name}.pickle").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if not (data := file.read()):
                file.write(data := pickle.dumps(make()))
        return pickle.loads(data)

    return shared
