import { deepEqual, equal, rejects } from "node:assert/strict";
import { test } from "node:test";
import { PythonError, Refusal } from "../src/engine";
import { BUILT_IN, newSession, run, tick } from "./fakes";

const paramsOf = (engine) => engine.asked.map(({ params }) => params);

test("a late answer to an older request is never shown", async () => {
  const { session, engine, shown } = newSession();
  const older = session.open(run({ workers: "3" }), 1);
  await tick();
  const newer = session.open(run({ workers: "4" }), 2);
  await engine.answer();
  deepEqual([shown, session.waiting, session.wantedStep], [[], true, 2]);
  await engine.answer();
  deepEqual([await older, await newer], [false, true]);
  deepEqual([shown, session.waiting], [[[{ workers: "4" }, 2]], false]);
});

test("a late refusal of an older request is never told", async () => {
  const { session, engine, shown, refused } = newSession();
  session.change({ workers: "99" });
  await tick();
  session.change({ workers: "4" });
  await engine.answer(new Refusal("Too many.", "workers"));
  await engine.answer();
  deepEqual([refused, shown], [[], [[{ workers: "4" }, "play"]]]);
});

test("a burst of changes costs two answers, and loses no change", async () => {
  const { session, engine, shown } = newSession();
  for (const params of [{ workers: "3" }, { rounds: "5" }, { workers: "4" }, { rounds: "6" }]) {
    session.change(params);
    await tick();
  }
  await engine.answer();
  await engine.answer();
  deepEqual(paramsOf(engine), [{ workers: "3" }, { workers: "4", rounds: "6" }]);
  deepEqual(shown, [[{ workers: "4", rounds: "6" }, "play"]]);
});

test("a refused value leaves the last good run", async () => {
  const { session, engine, shown, refused } = newSession();
  const changed = session.change({ workers: "99" });
  await engine.answer(new Refusal("Too many.", "workers"));
  deepEqual([await changed, shown, refused], [false, [], ["workers"]]);
  deepEqual([session.waiting, session.wanted], [false, run()]);
});

test("changes that waited along with refused ones still count", async () => {
  const { session, engine, shown, refused } = newSession();
  session.change({ workers: "99" });
  session.change({ rounds: "5" });
  session.change({ policy: "none" });
  await engine.answer(new Refusal("Too many.", "workers"));
  await engine.answer(new Refusal("No such policy.", "policy"));
  await engine.answer();
  deepEqual(shown, [[{ rounds: "5" }, "play"]]);
  deepEqual(refused.sort(), ["policy", "workers"]);
});

test("a run that is opened is refused whole", async () => {
  const { session, engine, shown, refused } = newSession();
  const opening = rejects(session.open(run({ workers: "99", rounds: "5" })), /Too many/);
  await engine.answer(new Refusal("Too many.", "workers"));
  await opening;
  deepEqual([shown, refused, session.waiting], [[], [], false]);
});

test("an error that names no setting is a warning, and the next change works", async () => {
  const { session, engine, shown, warned } = newSession();
  session.change({ workers: "3" });
  await engine.answer(new PythonError("KeyError", ""));
  session.change({ rounds: "5" });
  await engine.answer();
  deepEqual([warned, shown], [["KeyError"], [[{ rounds: "5" }, "play"]]]);
});

test("changes outlast a failure, and are asked for once after the retry", async () => {
  const { session, engine, shown } = newSession();
  const before = session.change({ workers: "3" });
  await engine.fail("It crashed.");
  const during = session.change({ rounds: "5" });
  await rejects(session.arrived(), /needs Python. It crashed/);
  await engine.restart();
  await engine.answer();
  deepEqual([await before, await during], [false, true]);
  deepEqual(paramsOf(engine), [{ workers: "3" }, { workers: "3", rounds: "5" }]);
  equal(shown.length, 1);
});

test("a run that was withdrawn during a failure is not asked for again", async () => {
  const { session, engine } = newSession();
  const opening = session.open(run({}, ["b"]));
  await engine.fail("It crashed.");
  session.withdraw();
  await engine.restart();
  deepEqual([engine.asked.length, await opening], [1, false]);
});

test("a built-in run does not wait for Python, and the answer that it overtook is dropped", async () => {
  const { session, engine, shown } = newSession();
  const overtaken = session.change({ workers: "3" });
  await tick();
  // A value that is its default does not make this another run.
  const opening = session.open(run({ ...BUILT_IN.params, workers: "2" }), 4);
  deepEqual([session.waiting, session.needsPython], [true, false]);
  await session.settled();
  equal(await opening, true);
  deepEqual([shown, session.waiting], [[[BUILT_IN.params, 4]], false]);
  deepEqual((await session.arrived()).run, BUILT_IN);
  await engine.answer();
  deepEqual([await overtaken, shown.length, engine.asked.length], [false, 1, 1]);
});

test("the run that has arrived is the newest, even if that was asked for later", async () => {
  const { session, engine } = newSession();
  session.change({ workers: "3" });
  const arrived = session.arrived();
  await tick();
  session.change({ workers: "4" });
  await engine.answer();
  await engine.answer();
  deepEqual((await arrived).run, run({ workers: "4" }));
});

test("a built-in run that arrives after a newer request is kept for later", async () => {
  const { session, shown } = newSession();
  const older = session.open(BUILT_IN, 1);
  session.open(run(), 2);
  deepEqual([await older, shown], [false, [[{}, 2]]]);
  session.open(BUILT_IN, 3);
  deepEqual(shown.at(-1), [BUILT_IN.params, 3]);
});

test("Python computes a built-in run that the site does not give", async () => {
  const { session, engine, display, shown } = newSession();
  display.fetch = () => Promise.reject(new Error("Offline."));
  session.open(BUILT_IN, 1);
  await tick();
  equal(session.needsPython, true);
  await engine.answer();
  deepEqual(shown, [[BUILT_IN.params, 1]]);
});
