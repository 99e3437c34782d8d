"""What a lesson's `figure` fence builds, and what it refuses."""

import json
import re

import pytest

from statelab.authoring.folders import open_catalog
from statelab.cli.run import run as run_command
from statelab.core.errors import StatelabError
from statelab.draw.figure import figure_scene
from statelab.site.lessons.figure import lesson_figure
from statelab.site.lessons.lesson import lab_lesson
from statelab.site.site import Site
from statelab.site.templating import script_json
from tests.course.built_in import every, run
from tests.programs.written import EXAMPLES

LOSSY = "policy=last_write_wins crash=false"
ASK = 'question = "Where?"\npredict = "final_value"\n'


@pytest.fixture(scope="module")
def site():
    return Site(open_catalog())


def runs_of(site, words, body):
    data = lesson_figure(site, "counter", words, body).data
    more = site.files[f"assets/{data['more']}"].partition(b"=")[2]
    return [data["first"], *json.loads(more)]


def test_by_hand_reaches_every_schedule_once(site):
    runs = runs_of(site, f"{LOSSY} rounds=1", 'by_hand = true\ngoal = "updates_lost"')
    found = every("counter", policy="last_write_wins", crash=False, rounds=1)
    assert len({str(one["moves"]) for one in runs}) == len(runs) == found.schedules
    assert [one["ending"] for one in runs].count("You did it.") == found.verdicts["updates_lost"]


def test_by_hand_parts_only_in_the_steps_that_the_reader_chooses(site):
    runs = runs_of(site, f"{LOSSY} step=1", "by_hand = 2")
    starts = ["".join(move["actor"] for move in one["moves"][:3]) for one in runs]
    assert sorted(starts) == ["aaa", "aab", "aba", "abb"]


def test_two_settings_reach_every_pair_of_values(site):
    runs = runs_of(
        site,
        "rounds=1",
        'settings = { policy = ["Atomic increment", "compare_and_swap"], retry = "all" }',
    )
    assert runs[0]["values"] == {"policy": "compare_and_swap", "retry": "true"}
    assert len({str(one["values"]) for one in runs}) == 4
    idle = {one["values"]["policy"] for one in runs if one["idle"]["retry"]}
    assert idle == {"atomic_increment"}


def test_a_reply_for_the_true_value_comes_before_the_general_one(site):
    body = f'{ASK}answers = {{ 4 = "Four.", right = "Yes.", 6 = "Six." }}'
    asked = lesson_figure(site, "counter", LOSSY, body).data["prediction"]
    assert asked["truth"] == "4"
    assert asked["answers"] == {"4": "Four.", "6": "Six.", "wrong": "Watch what happens."}


def test_the_shorter_of_two_runs_waits_at_its_end(site):
    figure = lesson_figure(
        site, "counter", f"{LOSSY} rounds=1", 'compare = "policy=compare_and_swap"'
    )
    last = figure.data["first"]["scene"]["frames"][-1]
    assert last["clocks"] == {"Last-write-wins": 4, "Compare-and-swap": 6}


def test_a_lane_in_which_nothing_happens_is_left_out(site):
    def picture(**params):
        return figure_scene(site.catalog.view("counter")(run("counter", **params)))["picture"]

    assert "Checkpoint" in picture(crash=False)
    assert "Checkpoint" not in picture(crash=False, rounds=1)


@pytest.mark.parametrize(
    ("words", "body", "message"),
    [
        ("polcy=x", "", "no setting 'polcy'. Did you mean policy"),
        ("policy", "", "'policy' has no value"),
        ("rounds=1 rounds=2", "", "given twice"),
        ("step=99", "", "step cannot be '99'. Use a number from 0 to 15"),
        ("schedule=system", "", "cannot move then"),
        ("", "predict = final_value", "not valid TOML"),
        ("", 'setings = ["policy"]', "no key 'setings'. Did you mean settings"),
        ("", 'settings = "policy"', "Use a list"),
        ("", 'settings = ["polcy"]', "no setting 'polcy'"),
        ("", 'settings = ["policy", "retry", "crash"]', "limit of 2"),
        ("", 'settings = ["delta_a"]', "too many values"),
        ("", "settings = { rounds = [1, 3] }", "opens with rounds=2"),
        ("", "settings = { rounds = [2, 9] }", "rounds cannot be 9"),
        ("", 'predict = "verdict"', "predict needs question"),
        ("", 'question = "?"\npredict = "final"', "Did you mean final_value"),
        ("", f"{ASK}choices = [1, 2]", "final_value is '6' in this run"),
        ("", f'{ASK}choices = [4, 6]\nanswers.5 = "No."', "Nobody can guess '5'"),
        ("", f"{ASK}by_hand = 2", "neither predict nor compare"),
        (LOSSY, "by_hand = true", "more than 64 runs"),
        ("rounds=1", 'by_hand = true\ngoal = "updates_lost"', "No run that the reader can choose"),
        ("", 'compare = "polcy=x"', "compare: There is no setting"),
        ("", 'hide = ["Log"]', "no lane 'Log'"),
    ],
)
def test_a_mistake_is_named(site, words, body, message):
    with pytest.raises(StatelabError, match=re.escape(message)):
        lesson_figure(site, "counter", words, body)


def test_an_authors_text_stays_text_and_a_mistake_has_its_line(tmp_path):
    def build(fence):
        (tmp_path / "counter").mkdir(exist_ok=True)
        (tmp_path / "counter" / "lesson.md").write_text(f"Text\n\n```figure\n{fence}\n```\n")
        return lab_lesson(Site(open_catalog([tmp_path / "counter"])), "counter").markup

    markup = build('question = "<i>?"\npredict = "verdict"\nanswers.wrong = "</script><!--"')
    assert "&lt;i&gt;?" in markup
    assert (markup.count("</script>"), markup.count("<!--")) == (1, 0)
    with pytest.raises(StatelabError, match=r"lesson\.md, line 3: .*no key 'ask'"):
        build('ask = "?"')


def test_json_in_a_page_reads_back_the_same():
    text = "</script> <!-- \\</ é"
    assert json.loads(script_json(text)) == text


def test_a_programs_file_shows_its_code(tmp_path):
    run_command(str(EXAMPLES / "lost_update.py"), output=str(tmp_path / "run.html"))
    page = (tmp_path / "run.html").read_text("utf-8")
    scene = json.loads(re.search(r'id="scene">(.*?)</script>', page)[1])
    assert 'class="code"' in scene["picture"]
