"""The engine in real Chromium, on real Pyodide."""

import json

import pytest

import statelab
from bundler.archives import unpack
from statelab.authoring.catalog import BUILT_IN
from statelab.browser import answer
from statelab.replays.format import record
from statelab.site.manifest import Download, Manifest
from tests.browser.engine_host import PAGE, Host, engine_script
from tests.course.built_in import CHALLENGES, CONTENT, LABS
from tests.saving import ENCODINGS

# Stands in for statelab.browser, so that each request is Python for the worker to run.
SCRIPTED = b"""
import json

def answer(kind, request, files, report):
    scope = {"files": files, "report": report}
    exec(json.loads(request), scope)
    return json.dumps(scope.get("answer") or {"result": scope.get("result")})
"""
CREATE = """runtime => {
    window.engine = new statelab.Engine({...runtime, base: document.scripts[0].src});
    window.changes = [];
    engine.changed.on(() => changes.push([engine.status, engine.progress]));
    window.settle = promise => promise.catch(error => ({...error, message: error.message}));
    window.run = (code, options) => settle(engine.ask("run", code, options));
}"""
LEAN = Manifest.load().runtimes["lean"]
LEAN = LEAN.with_labs({lab: LEAN.labs[lab] for lab in BUILT_IN})  # In the order of a site.


@pytest.fixture
def host():
    with Host() as host:
        yield host


@pytest.fixture(scope="module")
def running(browser):
    """One scripted engine, for the tests that leave it running."""
    with Host() as host, browser.new_context() as context:
        yield open_engine(context.new_page(), host)


@pytest.fixture(scope="module")
def lean(browser):
    """One engine with the real statelab, as a lab page has it."""
    with Host() as host, browser.new_context() as context:
        host.publish(LEAN)
        page = context.new_page()
        page.goto(host.url + "index.html")
        page.evaluate(CREATE, LEAN.describe())
        yield page


def open_engine(page, host, path="index.html", runtime=LEAN, sources=None, **options):
    sources = {"statelab/__init__.py": b"", "statelab/browser.py": SCRIPTED, **(sources or {})}
    archives = (Download.zip_of("sources", sources), *runtime.archives)
    runtime = runtime.model_copy(update={"archives": archives})
    host.publish(runtime)
    description = runtime.describe() | options
    page.goto(host.url + path)
    page.frames[-1].evaluate(CREATE, description)
    return page.frames[-1]


def run(frame, code):
    return frame.evaluate("code => run(code)", code)


def failure(frame):
    error = run(frame, "")
    assert error["name"] == "EngineFailure"
    assert frame.evaluate("[engine.status, engine.failure]") == ["failed", error["message"]]
    return error["message"]


def test_the_first_question_starts_python_and_answers_keep_their_order(running):
    answers = running.evaluate("""async () => {
        const answers = [];
        const ask = n => run(`result = ${n}`).then(answer => answers.push(answer));
        await Promise.all([1, 2, 3].map(ask));
        return answers;
    }""")
    assert answers == [1, 2, 3]
    changes = running.evaluate("changes")
    assert (changes[0], changes[-2], changes[-1]) == (
        ["loading", 0],
        ["loading", 0.9],
        ["ready", 1],
    )
    assert changes == sorted(changes)


def test_files_go_in_and_reports_come_out(running):
    code = "report('{\"seen\": 1}'); report('2'); result = [repr(file) for file in files]"
    assert running.evaluate(
        """async code => {
            const files = [Uint8Array.of(0, 255), new Uint8Array()], reports = [];
            return [await run(code, {files, onProgress: report => reports.push(report)}), reports];
        }""",
        code,
    ) == [[r"b'\x00\xff'", "b''"], [{"seen": 1}, 2]]


def test_a_refusal_names_its_parameter(running):
    refusal = {"message": "Too many ✋", "parameter": "agents"}
    assert run(running, f"answer = { ({'refusal': refusal}) }") == {"name": "Refusal", **refusal}


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(1)", "SystemExit"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import sqlite3", "ModuleNotFoundError"),
    ],
)
def test_an_exception_rejects_only_its_own_question(running, code, cause):
    error = run(running, code)
    assert error["name"] == "PythonError"
    assert error["message"].startswith(cause)
    assert error["traceback"].startswith("Traceback")
    assert run(running, "result = 'alive'") == "alive"


@pytest.mark.thorough
def test_questions_leak_nothing(running):
    count = "import gc, sys; gc.collect(); result = sys.getallocatedblocks()"
    many = """async () => {
        const files = [new Uint8Array(1000)];
        for (let n = 0; n < 500; n++) await run("report('1'); result = [1] * 100", {files});
    }"""
    running.evaluate(many)
    before = run(running, count)
    running.evaluate(many)
    assert run(running, count) - before < 100


@pytest.mark.parametrize(
    "code",
    [
        "import warnings; warnings.warn('shown with its source line')",
        "import datetime; assert datetime.datetime.strptime('2001', '%Y').year == 2001",
    ],
)
def test_the_lean_flavour_keeps_what_python_imports_by_itself(running, code):
    assert run(running, code) is None


def test_every_worker_module_imports_in_the_lean_flavour(page, host):
    files = unpack(Manifest.load().path("statelab.zip").read_bytes())
    paths = [path.removesuffix(".pyc") for path in files if path.endswith(".pyc")]
    modules = [path.replace("/", ".").removesuffix(".__init__") for path in paths]
    code = f"""
import importlib, sys
sys.path = [path for path in sys.path if "/sources." not in path]
del sys.modules["statelab"], sys.modules["statelab.browser"]
result = [importlib.import_module(name).__name__ for name in {modules}]
"""
    assert "statelab.core.errors" in modules
    assert run(open_engine(page, host), code) == modules


def test_the_real_statelab_answers_and_refuses_in_the_lean_flavour(lean):
    ask = "request => settle(engine.ask('lab.scene', request))"
    for lab in BUILT_IN.packages:
        scene = lean.evaluate(ask, {"lab": lab, "params": {}})["scene"]
        assert scene["replay"] == statelab.run(lab).to_json()
    for lab, params in [("conter", {}), ("counter", {"polcy": 1}), ("trip", {"edits": "[{"})]:
        with pytest.raises(statelab.StatelabError) as raised:
            statelab.run(lab, params)
        assert lean.evaluate(ask, {"lab": lab, "params": params}) == {
            "name": "Refusal",
            "message": str(raised.value),
            "parameter": raised.value.parameter,
        }


@pytest.mark.parametrize("lab", ["stop-button", "two-users"])
def test_plain_asyncio_takes_the_same_steps_as_in_cpython(lean, lab):
    """The page has a later Python, and so another asyncio."""
    for experiment in CONTENT[lab].experiments:
        run = experiment.run(LABS[lab])
        request = {"lab": lab, "params": experiment.params, "schedule": run.schedule}
        scene = lean.evaluate("request => engine.ask('lab.scene', request)", request)["scene"]
        assert scene["replay"] == record(run).to_json()


def test_the_lean_flavour_reads_every_encoding_and_refuses_a_bad_byte(lean):
    def opened(file):
        ask = (
            "f => settle(engine.ask('replay.identify', {name: 'a'}, {files: [new Uint8Array(f)]}))"
        )
        return lean.evaluate(ask, list(file))

    text = statelab.run("counter", {"rounds": 1}).to_json()
    for file in (save(text) for save in ENCODINGS.values()):
        assert isinstance(file, str) or opened(file)["status"] == "verified"
    refusal = opened('"Lisboa · café"'.encode().replace(b"c", b"\xff"))
    assert refusal["name"] == "Refusal"
    assert refusal["message"].endswith("Save the file as UTF-8.")


def test_a_check_that_stops_early_finds_the_same_counterexample_as_cpython(lean):
    challenge = CHALLENGES["counter/no-log"][0].model_dump(mode="json")
    challenge["params"] |= {"workers": 4, "rounds": 4}
    request = {"lab": "counter", "challenge": challenge, "answer": {}}
    here = json.loads(answer("challenge.judge", json.dumps(request), [], lambda _: None))["result"]
    assert here["counterexample"]
    assert lean.evaluate("request => engine.ask('challenge.judge', request)", request) == here


def test_the_full_flavour_has_the_whole_library_and_added_sources(page, host):
    added = {"my_lab/__init__.py": b"from colorsys import rgb_to_hsv\nimport sqlite3, pydantic"}
    frame = open_engine(page, host, runtime=Manifest.load().runtimes["full"], sources=added)
    assert run(frame, "import my_lab; result = my_lab.rgb_to_hsv(1, 0, 0)") == [0, 1, 1]


def test_stop_ends_an_endless_loop_and_the_next_question_warms_a_new_worker(page, host):
    frame = open_engine(page, host, warm={"kind": "run", "request": "import sys; sys.seen = 1"})
    stopped = frame.evaluate("""() => Promise.all([
        run("import sys; sys.seen += 1; report('1')\\nwhile True: pass", {
            onProgress: () => engine.stop(),
        }),
        run("result = 'never'"),
    ])""")
    assert [error["name"] for error in stopped] == ["Stopped", "Stopped"]
    assert frame.evaluate("engine.status") == "idle"
    assert run(frame, "import sys; result = sys.seen") == 1


def test_a_dead_interpreter_is_a_failure(page, host):
    frame = open_engine(page, host)
    error = run(frame, "import os; os.abort()")
    assert (error["name"], frame.evaluate("engine.status")) == ("EngineFailure", "failed")
    assert "stopped working" in error["message"]


def test_a_sandbox_works_with_cors_even_if_wasm_has_the_wrong_type(page, host):
    host.headers = {"Access-Control-Allow-Origin": "*"}
    host.types[".wasm"] = "text/plain"
    frame = open_engine(page, host, "sandbox.html")
    assert run(frame, "import js; result = js.origin") == "null"


def test_a_sandbox_without_cors_says_so(page, host):
    host.headers = {}
    assert "sandboxed" in failure(open_engine(page, host, "sandbox.html"))


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("worker-src 'none'", "would not start Python’s worker"),
        ("script-src 'self'", "WebAssembly"),
    ],
)
def test_a_policy_that_forbids_python_is_named(page, host, policy, cause):
    host.headers = {"Content-Security-Policy": policy}
    assert cause in failure(open_engine(page, host))


def test_each_missing_file_is_named_and_start_tries_again(page, host):
    frame = open_engine(page, host)
    for download in (LEAN.worker, LEAN.interpreter, LEAN.wasm, LEAN.archives[0]):
        content = host.files.pop(download.name)
        frame.evaluate("engine.start()")
        assert f"404 for part of Python ({download.name})" in failure(frame)
        host.files[download.name] = content
    assert run(frame, "")["name"] == "EngineFailure"
    frame.evaluate("engine.start()")
    assert run(frame, "result = 1") == 1
    assert frame.evaluate("engine.failure") is None


def test_a_page_served_in_place_of_a_file_is_noticed(page, host):
    frame = open_engine(page, host)
    host.files[LEAN.stdlib.name] = PAGE
    assert "arrived damaged" in failure(frame)


@pytest.mark.parametrize(
    ("script", "times"), [(LEAN.interpreter, 1), (LEAN.interpreter, 9), (LEAN.worker, 9)]
)
def test_a_cut_download_of_a_script_is_blamed_on_the_connection(page, host, script, times):
    frame = open_engine(page, host)
    host.cuts[script.name] = times
    assert f"({script.name}) could not be downloaded" in failure(frame)


@pytest.mark.parametrize("script", [LEAN.interpreter, LEAN.worker])
def test_a_script_that_was_uploaded_in_part_is_called_damaged(page, host, script):
    frame = open_engine(page, host)
    host.files[script.name] = host.files[script.name][: script.size // 2]
    assert f"({script.name}) arrived damaged" in failure(frame)


def test_scripts_of_the_wrong_type_are_explained(page, host):
    host.types[".js"] = "text/plain"
    assert "as “text/plain”" in failure(open_engine(page, host))


def test_a_stalled_download_gives_up(page, host):
    host.stalled = {LEAN.wasm.name}
    page.clock.install()
    frame = open_engine(page, host)
    frame.evaluate("engine.start()")
    for _ in range(1000):  # Bytes of the other files, while they still come, renew its patience.
        page.clock.fast_forward(31_000)
        if frame.evaluate("engine.failure"):
            break
    assert "stalled" in failure(frame)


def test_a_page_opened_from_disk_says_what_to_do(page, tmp_path):
    (tmp_path / "assets").mkdir()
    for file in LEAN.downloads():
        (tmp_path / "assets" / file.name).write_bytes(file.read())
    (tmp_path / "assets" / "engine.js").write_bytes(engine_script())
    (tmp_path / "index.html").write_bytes(PAGE)
    page.goto((tmp_path / "index.html").as_uri())
    page.evaluate(CREATE, LEAN.describe())
    assert "statelab serve" in failure(page)
