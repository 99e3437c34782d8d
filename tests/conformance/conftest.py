import pytest


def pytest_collection_modifyitems(items):
    # ParallelAgent, its kin and create_react_agent are deprecated, but still widely used.
    for item in items:
        item.add_marker(pytest.mark.filterwarnings("ignore:.*Agent is deprecated"))
        item.add_marker(pytest.mark.filterwarnings("ignore:create_react_agent has been moved"))
