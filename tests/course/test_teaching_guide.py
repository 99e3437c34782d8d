import re

from tests.course.built_in import CONTENT, DOCS, every

GUIDE = (DOCS / "teaching.md").read_text("utf-8")


def test_the_tables_name_real_experiments_and_challenges():
    titles = {entry.title for c in CONTENT.values() for entry in (*c.experiments, *c.challenges)}
    tables = "\n".join(line for line in GUIDE.splitlines() if line.startswith("|"))
    named = set(re.findall(r"\*\*(.+?)\*\*", tables))
    assert named
    assert named <= titles


def test_the_plan_states_the_explorers_counts():
    for policy in ("last_write_wins", "compare_and_swap"):
        found = every("counter", policy=policy)
        assert f"{found.verdicts.get('updates_lost', 0)} of {found.schedules}" in GUIDE
