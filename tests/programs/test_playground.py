"""The playground's examples, and its requests as the worker answers them."""

import json
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest

import statelab
from statelab.browser import answer, check
from statelab.core.explorer import explore
from statelab.programs.listing import playground_link
from statelab.site.pages.playground import examples
from statelab.site.pages.symptoms import EXAMPLE_SYMPTOMS
from tests.programs.written import EXAMPLES as FOLDER

EXAMPLES = {example["name"]: example["code"] for example in examples()}
VERDICTS = {
    "token_count": {"failed": 4, "ok": 2},
    "token_count_fixed": {"ok": 4},
    "timeout": {"failed": 1, "ok": 2},
    "timeout_fixed": {"ok": 3},
    "token_refresh": {"raised": 4, "ok": 2},
    "token_refresh_fixed": {"ok": 4},
    "job_queue": {"deadlock": 8, "ok": 4},
    "job_queue_fixed": {"ok": 6},
    "connection": {"failed": 4, "ok": 2},
    "connection_fixed": {"ok": 4},
    "lost_update": {"keeps_every_update": 64, "ok": 6},
    "lost_update_fixed": {"ok": 226},
    "overspend": {"stays_in_budget": 18, "ok": 2},
    "overspend_fixed": {"ok": 2},
    "summary": {"keeps_every_message": 2, "ok": 2},
    "summary_fixed": {"ok": 4},
    "handoff": {"uses_the_notes": 7, "ok": 3},
    "handoff_fixed": {"ok": 3},
    "lock_order": {"deadlock": 2, "ok": 4},
    "lock_order_fixed": {"ok": 2},
    "resend": {"sends_once": 6, "ok": 7},
    "resend_fixed": {"ok": 13},
    "new_program": {"ok": 2},
    "my_program": {"ok": 2},
}
LOST_UPDATE = EXAMPLES["lost_update"]
NEVER_RUN = "raise SystemExit('This was run.')\n"


def ask(kind, *files, reports=None, **body):
    report = (lambda text: reports.append(json.loads(text))) if reports is not None else len
    reply = json.loads(answer(f"program.{kind}", json.dumps(body), files, report))
    return reply.get("result", reply)


def lit(scene, step):
    return [(line["line"], line["label"]) for line in scene["lit"][step]]


def test_each_example_is_in_the_menu_and_has_its_counts():
    found = {file.stem: statelab.explore(str(file)).verdicts for file in FOLDER.glob("*.py")}
    assert found == VERDICTS
    assert list(EXAMPLES) == list(VERDICTS)


def test_a_symptom_leads_to_an_example_that_fails_and_to_its_twin():
    for symptom in EXAMPLE_SYMPTOMS:
        assert VERDICTS[symptom.example].keys() > VERDICTS[f"{symptom.example}_fixed"].keys()


def test_a_check_gives_a_failing_run_and_the_lines_to_light():
    reports = []
    result = ask("check", code=f"{LOST_UPDATE}print('hello')", reports=reports)
    assert (result["status"], result["headline"]) == ("failed", "64 of 70 schedules fail.")
    assert "".join(text for text in reports if isinstance(text, str)) == "hello\n"
    scene = result["shown"]["scene"]
    assert [lit(scene, step) for step in (0, 1, 8)] == [
        [(10, "A"), (10, "B")],
        [(11, "A"), (10, "B")],
        [(20, "fails")],
    ]
    stuck = ask("check", code=EXAMPLES["lock_order"])["shown"]["scene"]
    assert lit(stuck, -1) == [(10, "A waits"), (10, "B waits")]


def test_a_run_is_of_the_code_that_names_it_whatever_was_checked_last():
    ask("check", code=EXAMPLES["resend"])
    scene = ask("scene", code=LOST_UPDATE, schedule=list("aaaabbbb"))
    assert (scene["verdict"], scene["run"]["params"]) == ("ok", {"code": LOST_UPDATE})


@pytest.mark.parametrize("name", ["token_count", "lost_update"])
def test_no_file_that_the_page_saves_holds_a_secret_that_no_step_used(name):
    body = {"code": f"API_KEY = 'sk-unused'\n{EXAMPLES[name]}", "schedule": []}
    for saved in ask("scene", **body)["replay"], json.dumps(ask("figure", **body)):
        assert "was lost" in saved
        assert "sk-unused" not in saved


def test_a_mistake_that_only_some_step_reaches_has_its_line():
    result = ask("check", code=LOST_UPDATE.replace('put("total"', 'put("totl"'))
    assert (result["status"], result["line"]) == ("mistake", 11)
    assert "chart" not in result


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("world.put", "world.set", 11, "no attribute 'set'. Write await world.put("),
        ("seen +", "sen +", 11, "NameError"),
    ],
)
def test_an_exception_in_every_schedule_is_named_with_its_line(right, wrong, line, cause):
    result = ask("check", code=LOST_UPDATE.replace(right, wrong))
    assert (result["status"], result["line"]) == ("failed", line)
    assert cause in result["notes"][0]


def test_an_exception_in_some_schedules_has_its_failing_run():
    result = ask(
        "check", code=LOST_UPDATE.replace("seen + delta", "seen + delta + 0 // (seen - 3)")
    )
    assert (result["status"], result["shown"]["title"]) == ("failed", "The shortest failing run")


@pytest.mark.parametrize(
    ("right", "wrong", "headline"),
    [
        ("== 6", "== 7", "All 70 schedules fail."),
        ("for _ in range(2)", "for _ in range(30)", "All schedules fail."),
    ],
)
def test_a_headline_never_repeats_a_count_or_spells_out_a_huge_one(right, wrong, headline):
    code = LOST_UPDATE.replace(right, wrong).replace("seen + delta", "0")
    assert ask("check", code=code)["headline"] == headline


def test_passing_is_claimed_only_for_what_was_checked(monkeypatch):
    assert ask("check", code=EXAMPLES["lost_update_fixed"])["notes"] == []
    assert "has no check" in ask("check", code=EXAMPLES["lock_order_fixed"])["notes"][0]
    monkeypatch.setattr(check, "explore", partial(explore, max_states=20))
    result = ask("check", code=EXAMPLES["lost_update_fixed"])
    assert result["status"] == "unproven"
    assert "may still fail" in result["headline"]
    assert "bound of 20 states" in result["notes"][0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_program_opens_as_it_was_saved_and_is_not_run(encoding):
    code = f"# Café\n{NEVER_RUN}"
    saved = code.replace("\n", "\r\n").encode(encoding)
    assert ask("read", saved, name="mine.py") == {"code": code}


def test_a_replay_opens_as_recorded_or_is_sent_to_its_lab():
    replay = json.loads(ask("scene", code=LOST_UPDATE, schedule=[])["replay"])
    text = json.dumps(replay | {"program": NEVER_RUN})
    for name, saved in {"run.json": text, "pasted": f"```json\n{text}\n```"}.items():
        opened = ask("read", saved.encode(), name=name)
        assert opened["code"] == NEVER_RUN
        assert "never runs code" in opened["scene"]["recorded"]
    of_a_lab = statelab.run("counter").to_json().encode()
    assert ask("read", of_a_lab, name="run.json")["elsewhere"]["lab"] == "counter"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\x89PNG", "not UTF-8"), (b"#" * 500_001, "500 kB"), (b"{}", "replay")],
    ids=range(4),
)
def test_other_files_are_refused_by_name(data, cause):
    message = ask("read", data, name="mine.py")["refusal"]["message"]
    assert "mine.py" in message
    assert cause in message


def test_a_link_holds_any_text():
    code = "a = '#&=+ %41 é'\n"
    fields = parse_qs(urlsplit(playground_link(code, "mine")).fragment)
    assert fields == {"name": ["mine"], "program": [code]}
