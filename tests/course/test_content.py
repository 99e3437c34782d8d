import re

import pytest

from statelab.core.errors import StatelabError
from statelab.course.code.trials import flaws
from statelab.course.content import read_content
from statelab.course.grading import solutions
from tests.course.built_in import CONTENT, DOCS, LABS

HEAD = 'title = "Café"\nsummary = "Why?"\ntask = "Look."\n'
EXPERIMENT = '[[experiments]]\nid = "one"\ntitle = "T"\nquestion = "Q"\nanswer = "A"\n'
CHALLENGE = '[[challenges]]\nid = "c"\ntitle = "T"\ngoal = "G"\nexplanation = "E"\n'
SYMPTOM = '[[symptoms]]\ntitle = "S"\ncause = "C"\nfix = "F"\n'
PREDICT = CHALLENGE + 'kind = "predict"\n'
SCHEDULE = CHALLENGE + 'kind = "schedule"\n'
SETTINGS = CHALLENGE + 'kind = "settings"\ntarget = { conflicts = 0 }\n'


def read(folder, text, base=None, encoding="utf-8"):
    (folder / "lab.toml").write_bytes(text.encode(encoding))
    return read_content(folder, LABS["counter"], base)


@pytest.mark.parametrize("name", LABS)
def test_a_built_in_lab_opens_with_a_fault_and_checks_each_answer(name):
    content, lab = CONTENT[name], LABS[name]
    assert all(experiment.expect for experiment in content.experiments)
    assert content.opening == content.experiments[0].id
    assert lab.verdicts[content.experiments[0].run(lab).outcome.verdict].fault


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding, newline):
    content = read(tmp_path, (HEAD + EXPERIMENT).replace("\n", newline), encoding=encoding)
    assert (content.title, content.experiments[0].id) == ("Café", "one")


def test_values_are_read_as_people_type_them(tmp_path):
    typed = 'params = { Policy = "Last-Write-Wins", crash = "off" }\nschedule = "A, a"\n'
    run = read(tmp_path, HEAD + EXPERIMENT + typed).experiments[0].run(LABS["counter"])
    assert (run.lab.params.policy, run.schedule[:2]) == ("last_write_wins", ("a", "a"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tasks = “Look”", "not valid TOML.*line 4.*straight quotes"),
        ("[[experiment]]", "no key 'experiment'. Did you mean experiments"),
        ("[experiments]", r"Start each entry with \[\[experiments\]\]"),
        ("experiments = [1]", "experiment 1: This cannot be 1. Use keys and values"),
        ('opening = "on"\n' + EXPERIMENT, "opening: There is no experiment 'on'. Did you mean one"),
        (EXPERIMENT.replace("question", "qestion"), "experiment 'one': .*Did you mean question"),
        (EXPERIMENT.replace('answer = "A"', ""), "experiment 'one': answer is missing"),
        (EXPERIMENT.replace('"A"', "4"), "answer cannot be 4. Use text in quotes"),
        (EXPERIMENT.replace('"A"', '" "'), "answer: It is empty"),
        (EXPERIMENT.replace('"one"', '"My id"'), "'My id' cannot go in a link"),
        (EXPERIMENT * 2, "experiment 'one': Two experiments have this name"),
        (EXPERIMENT + "params = { polcy = 1 }", "'one': There is no setting.*mean policy"),
        (EXPERIMENT + "params = { workers = 9 }", "workers cannot be 9"),
        (EXPERIMENT + 'schedule = "a,c"', "'one': Step 2 of the schedule is 'c'"),
        (EXPERIMENT + "schedule = 3", "A schedule is a list of actors"),
        (EXPERIMENT + "expect = { final_value = 5 }", "final_value is 6 in this run, not 5"),
        (EXPERIMENT + "expect = { final = 6 }", "expect: 'final' .*Did you mean final_value"),
        (EXPERIMENT + 'expect = { verdict = "kept" }', "no verdict 'kept'. Did you mean all_kept"),
        (EXPERIMENT + 'expect = { conflicts = "2" }', "a value such as 2, never '2'"),
        (EXPERIMENT + "expect = { conflicts = { least = 1 } }", "Did you mean at_least"),
        (EXPERIMENT + "expect = { verdict = { at_least = 1 } }", "at_most for a number"),
        ('[[designs]]\ntitle = "D"\nparams = { x = 1 }', "design 'D': There is no setting"),
        (SYMPTOM + 'fixed_by = "on"\n' + EXPERIMENT, "symptom 'S': fixed_by: .*Did you mean one"),
        (CHALLENGE, "challenge 'c': The key 'kind' is missing"),
        (CHALLENGE + 'kind = "setting"', "'kind' cannot be 'setting'. Choose from .*'settings'"),
        (CHALLENGE + "kind = []", "'kind' cannot be"),
        ("challenges = [1]", "challenge 1: This cannot be 1"),
        (PREDICT, "challenge 'c': ask is missing"),
        (PREDICT + 'ask = "conflict"', "Did you mean conflicts"),
        (PREDICT + 'ask = "verdict"\nshown = 99', "shown gives the end away"),
        (PREDICT + 'ask = "verdict"\nlevel = "tough"', "level cannot be 'tough'.*'easy'"),
        (PREDICT + 'ask = "verdict"\nhints = "Look"', "hints cannot be 'Look'. Use a list"),
        (PREDICT + 'ask = "compensation"', "choices: List some answers.*'off'"),
        (PREDICT + 'ask = "conflicts"\nchoices = [0, 1]', "with the right one, 2"),
        (SCHEDULE + "target = {}", "target: It is empty"),
        (SCHEDULE + "target = { conflicts = 2 }", "default schedule meets the target"),
        (SETTINGS + "free = []", "free is empty"),
        (SETTINGS + 'free = ["polcy"]', "Did you mean policy"),
        (SETTINGS + 'free = ["policy"]\nlimits = { rounds = 2 }', "limits: 'rounds' cannot be"),
    ],
)
def test_a_mistake_names_the_file_the_entry_and_the_cause(tmp_path, text, message):
    with pytest.raises(StatelabError, match=message) as refusal:
        read(tmp_path, HEAD + text)
    assert str(refusal.value).startswith(f"{tmp_path / 'lab.toml'}: ")


def test_a_missing_or_binary_file_is_refused(tmp_path):
    with pytest.raises(StatelabError, match=r"Cannot read .*lab\.toml"):
        read_content(tmp_path, LABS["counter"])
    with pytest.raises(StatelabError, match="not plain text"):
        read(tmp_path, "PK\0\0")


@pytest.mark.parametrize(("text", "line"), [(HEAD, 1), ("\n# café", 2)])
def test_a_file_in_a_windows_code_page_is_refused(tmp_path, text, line):
    with pytest.raises(StatelabError, match=rf"lab\.toml: .* line {line} .* Save .* as UTF-8"):
        read(tmp_path, text, encoding="cp1252")


def test_an_overlay_rewords_replaces_and_adds(tmp_path):
    base = CONTENT["counter"]
    assert read_content(tmp_path, LABS["counter"], base) == base
    replacement = EXPERIMENT.replace('"one"', '"lost-update"')
    content = read(tmp_path, 'title = "Mine"\n' + EXPERIMENT + replacement, base)
    assert (content.title, content.task, content.challenges) == ("Mine", base.task, base.challenges)
    assert [e.id for e in content.experiments] == [*(e.id for e in base.experiments), "one"]
    assert (content.experiments[0].title, content.experiments[0].params) == ("T", {})


def test_the_manuals_examples_work(tmp_path):
    examples = re.findall(
        r"```toml\n(\[\[.*?)```", (DOCS / "challenges.md").read_text("utf-8"), re.S
    )
    program = re.search(r"```python\n(.*?)```", (DOCS / "challenges.md").read_text("utf-8"), re.S)
    (tmp_path / "challenges").mkdir()
    (tmp_path / "challenges" / "count-the-cost.py").write_text(program[1])
    content = read(tmp_path, HEAD + "".join(examples))
    assert list(flaws(content.challenges[-1])) == []
    assert [challenge.kind for challenge in content.challenges] == [
        "predict",
        "schedule",
        "settings",
        "code",
    ]
    assert all(next(solutions(challenge, LABS["counter"])) for challenge in content.challenges)


def test_an_overlay_rewords_one_field_of_any_entry_and_no_rule_changes(tmp_path):
    base = CONTENT["counter"]
    text = "".join(f'[[challenges]]\nid = "{c.id}"\ngoal = "New"\n' for c in base.challenges)
    content = read(tmp_path, text + '[[experiments]]\nid = "lost-update"\ntitle = "New"', base)
    assert content.challenges == tuple(
        c.model_copy(update={"goal": "New"}) for c in base.challenges
    )
    assert [c.edition for c in content.challenges] == [c.edition for c in base.challenges]
    assert content.experiments[0] == base.experiments[0].model_copy(update={"title": "New"})


def test_an_overlay_removes_entries_even_one_that_others_name(tmp_path):
    base = CONTENT["counter"]
    text = f"""experiments = [{{ id = "{base.opening}", remove = true }}]
        designs = [{{ title = "{base.designs[0].title}", remove = true }}]"""
    content = read(tmp_path, text, base)
    assert (content.experiments, content.designs) == (base.experiments[1:], base.designs[1:])
    with pytest.raises(StatelabError, match=r"none to remove\. Did you mean end-at-two"):
        read(tmp_path, 'challenges = [{ id = "end-at-2", remove = true }]', base)


@pytest.mark.parametrize("name", LABS)
def test_a_built_in_labs_symptoms_lead_to_a_fault_and_to_a_run_without_one(name):
    content, lab = CONTENT[name], LABS[name]
    faulty = {
        e.id: bool(lab.verdicts[e.run(lab).outcome.verdict].fault) for e in content.experiments
    }
    assert {(faulty[s.shown_by], faulty[s.fixed_by]) for s in content.symptoms} == {(True, False)}
