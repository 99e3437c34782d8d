"""What a lesson's `figure` fence builds, and what it refuses."""

import json
import re
from collections import Counter

import pytest

from statelab.authoring.folders import open_catalog
from statelab.cli.run import run as run_command
from statelab.core.errors import StatelabError
from statelab.core.lab import Move
from statelab.core.runner import play
from statelab.course.outline import open_course
from statelab.draw.figure import _trimmed
from statelab.draw.scene import titled_figure
from statelab.site.lessons.figure import lesson_figure
from statelab.site.lessons.lesson import lab_lesson
from statelab.site.lessons.schedules import Schedules
from statelab.site.lessons.timed import Durations, play_timed
from statelab.site.pages import symptoms
from statelab.site.site import Site
from statelab.site.templating import script_json
from tests.course.built_in import LABS, every, run
from tests.programs.written import EXAMPLES
from tests.small_site import course_of

LOSSY = "policy=last_write_wins crash=false"
ASK = 'question = "Where?"\npredict = "final_value"\n'


@pytest.fixture(scope="module")
def site():
    return Site(open_catalog())


def runs_of(site, words, body, lab="counter"):
    """Each run as the page gets it, with its entry in the index."""
    figure = lesson_figure(site, lab, words, body)
    runs = [figure.data["first"] | {"picture": figure.index["picture"]}]
    for listed in figure.index["runs"][1:]:
        asset, _, place = listed["asset"].partition("#")
        runs.append(json.loads(site.files[f"assets/{asset}"].partition(b"=")[2])[int(place)])
    assert [one["run"] for one in runs] == [one["run"] for one in figure.index["runs"]]
    return [listed | one for one, listed in zip(runs, figure.index["runs"], strict=True)]


def test_by_hand_reaches_every_schedule_once(site):
    runs = runs_of(site, f"{LOSSY} rounds=1", 'by_hand = true\ngoal = "updates_lost"')
    found = every("counter", policy="last_write_wins", crash=False, rounds=1)
    assert len({str(one["run"]) for one in runs}) == len(runs) == found.schedules
    replies = [one["byHand"]["chosenReply"] for one in runs]
    assert replies.count("You did it.") == found.verdicts["updates_lost"]
    assert not any("You did" in one["byHand"]["shownReply"] for one in runs)


def test_the_lanes_can_show_only_some_steps(site):
    (whole,), (part,) = (
        runs_of(site, "", f'show = "lanes"\n{line}', "trip") for line in ("", "steps = [4, 6]")
    )
    assert "jackets" in whole["picture"]
    assert "anniversary" in part["picture"]
    assert "jackets" not in part["picture"]
    with pytest.raises(StatelabError, match=r"as in \[1, 12\]"):
        runs_of(site, "", "steps = [6, 4]", "trip")


def test_arrows_lead_from_a_write_to_the_read_that_it_spoils_past_a_hidden_lane(site):
    drawn = _trimmed(site.catalog.view("two-users")(run("two-users")).diagram(), ["screens"])
    arrows = {(arrow.source, arrow.start, arrow.target, arrow.step) for arrow in drawn.arrows}
    assert {("ben", 5, "/agent.state", 5), ("/agent.state", 5, "ana", 6)} <= arrows


@pytest.mark.parametrize(
    ("lab", "words"),
    [
        ("stop-button", "design=shield_only"),
        ("stop-button", "design=finish_first"),
        ("two-users", "worker=true"),
    ],
)
def test_a_figure_with_no_code_names_no_line(site, lab, words):
    (drawn,) = runs_of(site, words, 'show = "lanes"', lab)
    assert not re.search(r"\blines? \d", str([drawn["picture"], drawn["frames"]]))


def test_a_hidden_actor_leaves_no_gap_on_the_time_line(site):
    figure = lesson_figure(site, "two-users", "", 'schedules = true\nhide = ["Server"]')
    bars = figure.index["variants"][0]["tiles"][0]["bars"]
    assert [bar["start"] for bar in bars] == [0, 0.25, 0.5, 0.75]


def test_a_view_words_the_bars_of_a_time_line(site):
    figure = lesson_figure(site, "trip", "", 'drag = "person"\nrange = [0, 1]')
    bars = figure.index["variants"][0]["positions"][0]["bars"]
    assert [bar["label"] for bar in bars if bar["actor"] == "person"] == ["title", "sail", "budget"]


def test_by_hand_praises_only_what_the_readers_own_steps_made_certain(site):
    runs = runs_of(site, LOSSY, 'by_hand = 2\ngoal = "updates_lost"')
    starts = {"".join(one["run"]["schedule"][:2]): one for one in runs}
    assert sorted(starts) == ["aa", "ab", "ba", "bb"]
    assert {one["verdict"] for one in runs} == {"updates_lost"}
    praised = [
        start for start, one in starts.items() if one["byHand"]["chosenReply"] == "You did it."
    ]
    assert sorted(praised) == ["ab", "ba"]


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


@pytest.mark.parametrize(
    ("show", "parts"), [("thing", ["things"]), ("lanes", ["lanes"]), ("both", ["things", "lanes"])]
)
def test_a_figure_shows_the_parts_that_it_names(site, show, parts):
    (only,) = runs_of(site, LOSSY, f'show = "{show}"')
    assert re.findall(r'class="(things|lanes)(?:"| across)', only["picture"]) == parts


def test_each_run_of_a_figure_keeps_room_for_the_longest_code(site):
    figure = lesson_figure(site, "counter", LOSSY, 'code = true\nsettings = ["policy"]')
    assert "while True" in figure.data["first"]["picture"]
    assert "while True" not in figure.index["picture"]


def test_a_run_rests_on_the_step_that_is_named_with_its_verdicts_caption(site):
    body = 'rest = "a.commit"\ncaption.updates_lost = "Gone."\nsettings = ["policy"]'
    runs = runs_of(site, f"{LOSSY} rounds=1", body)
    assert {one["rest"] for one in runs} == {3}
    assert [one["frames"][3]["text"] == "Gone." for one in runs] == [True, False, False]


def test_the_slider_loses_an_update_exactly_while_the_workers_overlap(site):
    body = 'drag = "b"\nrange = [0, 8]\nstarts.a = 2\nseconds.a.commit = 3\nseconds.read = 0.5'
    figure = lesson_figure(site, "counter", f"{LOSSY} rounds=1", body)
    runs = runs_of(site, f"{LOSSY} rounds=1", body)
    positions = figure.index["variants"][0]["positions"]
    assert len(positions) == 33
    for position in positions:
        start = float(position["text"].removesuffix(" s"))
        # A reads at 2.5 and commits at 5.5. In a tie, A goes first.
        overlaps = start + 0.5 < 5.5 and start + 1.5 >= 2.5
        assert (runs[position["run"]]["verdict"] == "updates_lost") == overlaps, start


class Cancellable:
    """A call that a stop cuts short. The task then cleans up."""

    def initial(self):
        return ()

    def enabled(self, done):
        return [] if "task" in done else ["task", *{"stop"} - {*done}]

    def step(self, done, actor):
        return (*done, actor)

    def describe(self, done, actor, after):
        return Move("stop" if actor == "stop" else "tidy" if done else "call", "")


@pytest.mark.parametrize(
    ("stop", "expected"),
    [
        (2, [("stop", 2, 2, False), ("call", 0, 2, True), ("tidy", 2, 3, False)]),
        (9, [("call", 0, 5, False)]),
    ],
)
def test_a_cancel_cuts_a_wait_short_and_the_next_begins_then(stop, expected):
    _, waits = play_timed(Cancellable(), Durations({"call": 5, "stop": 0}, {"stop": stop}))
    assert [(w.action, w.start, w.end, w.is_cut) for w in waits] == expected


def test_the_step_after_a_crash_begins_at_the_crash():
    _, waits = play_timed(Cancellable(), Durations({"stop": 0}, {"stop": 0.5}))
    assert [(w.action, w.start) for w in waits] == [("stop", 0.5), ("call", 0), ("tidy", 0.5)]


def test_an_actor_that_waits_for_a_lock_begins_when_it_is_free():
    timed = play_timed(run("one-thread", design="enqueue").lab, Durations({}, {}))
    assert [(w.start, w.is_cut) for w in timed.waits] == [(n, False) for n in range(10)]


@pytest.mark.parametrize("lab", LABS)
def test_tiles_are_distinct_schedules_in_the_shares_that_the_explorer_counts(lab):
    opening, found = run(lab), every(lab)
    schedules = Schedules(opening.lab)
    assert schedules.counts == found.verdicts
    tiles = list(schedules.tiles(opening))
    assert opening.schedule in [tile.schedule for tile in tiles]
    assert len({tile.schedule for tile in tiles}) == len(tiles)
    assert len(tiles) == (found.schedules if found.schedules <= 100 else 50)
    drawn = Counter(play(opening.lab, tile.schedule).outcome.verdict for tile in tiles)
    for verdict, count in found.verdicts.items():
        assert drawn[verdict] > 0
        assert drawn[verdict] == pytest.approx(len(tiles) * count / found.schedules, abs=1.5)


def test_a_reply_for_the_true_value_comes_before_the_general_one(site):
    body = f'{ASK}answers = {{ 4 = "Four.", right = "Yes.", 6 = "Six." }}'
    asked = lesson_figure(site, "counter", LOSSY, body).data["prediction"]
    assert asked["truth"] == "4"
    assert asked["answers"] == {"4": "Four.", "6": "Six.", "wrong": "Watch what happens."}


def test_the_shorter_of_two_runs_waits_at_its_end(site):
    figure = lesson_figure(
        site, "counter", f"{LOSSY} rounds=1", 'compare = "policy=compare_and_swap"'
    )
    last = figure.data["first"]["frames"][-1]
    assert last["clocks"] == {"Last-write-wins": 4, "Compare-and-swap": 6}


def test_a_lane_in_which_nothing_happens_is_left_out(site):
    def picture(**params):
        view = site.catalog.view("counter")(run("counter", **params))
        return titled_figure(view, with_code=False)["picture"]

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
        ("", 'show = "all"', "'thing', 'lanes' or 'both'"),
        ("", "rest = 99", "rest cannot be 99"),
        ("", 'rest = "comit"', "Did you mean commit"),
        ("", 'caption.lost = "Gone."', "no verdict 'lost'"),
        ("", 'drag = "c"', "the actor or step 'c'"),
        ("", 'drag = "z.read"', "no actor in 'z.read'"),
        ("", 'drag = "a.raed"', "Did you mean a.read"),
        ("", 'drag = "a"\nseconds.think = 2', "seconds: No run of this figure has the step"),
        ("", 'drag = "a"\nrange = [1, 2]', "opens with a at 0"),
        ("", 'drag = "a"\nrange = [2, 1]', "from a smaller number"),
        ("", 'drag = "a"\nschedules = true', "drag does not go with schedules"),
        ("schedule=a", 'drag = "a"', "Remove schedule="),
        ("", "seconds.read = 2", "seconds needs drag"),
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


def test_each_figure_has_an_id_of_its_own(tmp_path):
    def ids(*fences):
        (tmp_path / "counter").mkdir(exist_ok=True)
        text = "".join(f"```figure rounds=1 crash=false\n{fence}\n```\n" for fence in fences)
        (tmp_path / "counter" / "lesson.md").write_text(f"# Every schedule\n\n{text}")
        markup = lab_lesson(Site(open_catalog([tmp_path / "counter"])), "counter").markup
        return re.findall(r'<(?:h2|figure) id="(.*?)"', markup)

    found = ids("", 'id = "mine"', "schedules = true", "schedules = true")
    assert found == ["every-schedule-section", "figure-1", "mine", "every-schedule", "figure-4"]
    with pytest.raises(StatelabError, match="earlier figure has the id 'mine'"):
        ids('id = "mine"', 'id = "mine"')


def test_a_symptom_opens_its_section_or_else_a_replaced_lesson(tmp_path):
    (tmp_path / "counter").mkdir()
    (tmp_path / "counter" / "lesson.md").write_text("# Mine\n")
    course = course_of(tmp_path, "counter", "subagents")
    site = Site(*open_course(course, [tmp_path / "counter"]))
    symptoms.add_to(site)
    page = site.files["symptoms/index.html"].decode()
    links = set(re.findall(r'href="../(.*?)">Read the lesson', page))
    sections = {f"subagents.html#{s.section}" for s in site.contents["subagents"].symptoms}
    assert links == {"counter.html#ui.tab=learn", *sections}


def test_a_picture_of_one_step_says_which(tmp_path):
    run_command("counter", step=3, output=str(tmp_path / "step.svg"))
    assert "Step 3." in (tmp_path / "step.svg").read_text("utf-8")
    for options, message in (({"step": 3}, "Add --svg"), ({"step": 99, "as_svg": True}, "0 to 15")):
        with pytest.raises(StatelabError, match=message):
            run_command("counter", **options)


def test_json_in_a_page_reads_back_the_same():
    text = "</script> <!-- \\</ é"
    assert json.loads(script_json(text)) == text


def test_a_programs_file_shows_its_code(tmp_path):
    run_command(str(EXAMPLES / "lost_update.py"), output=str(tmp_path / "run.html"))
    page = (tmp_path / "run.html").read_text("utf-8")
    scene = json.loads(re.search(r'id="scene">(.*?)</script>', page)[1])
    assert 'class="code"' in scene["picture"]
