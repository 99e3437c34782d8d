import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../src/engine";
import { afterInputs, samePlace, sendInput } from "../src/lab/inputs";
import { BUILT_IN, newSession, tick } from "./fakes";

const typed = (value, more) => ({
  mark: 1,
  action: "set",
  field: "title",
  value,
  continues: false,
  ...more,
});
const marked = (...marks) => ({ frames: marks.map((mark) => ({ mark })) });

test("typing while an answer is due stays one move, in the run that it began in", async () => {
  const { session, engine, shown } = newSession();
  sendInput(session, typed("R"));
  await tick();
  sendInput(session, typed("Ro", { continues: true }));
  sendInput(session, typed("Rome", { continues: true }));
  await engine.answer();
  deepEqual([shown, session.inputs], [[], [typed("Rome")]]);
  await engine.answer();
  deepEqual(
    engine.asked.map(({ inputs }) => inputs),
    [[typed("R")], [typed("Rome")]],
  );
  deepEqual([shown, session.inputs], [[[{}, "stay"]], []]);
});

test("inputs in other fields, or at other places, wait in their order", () => {
  const { session } = newSession();
  const inputs = [typed("A"), typed("9", { field: "budget" }), typed("B"), typed("C", { mark: 2 })];
  for (const input of inputs) sendInput(session, input);
  deepEqual(session.inputs, inputs);
});

test("typing goes along with a change, even one to a built-in run", async () => {
  const { session, engine, shown } = newSession();
  sendInput(session, typed("Rome"));
  session.change(BUILT_IN.params);
  deepEqual(shown, []);
  await engine.answer();
  deepEqual([engine.asked[0].params, engine.asked[0].inputs], [BUILT_IN.params, [typed("Rome")]]);
});

test("typing outlasts a refused setting and a failure", async () => {
  const { session, engine } = newSession();
  sendInput(session, typed("Rome"));
  session.change({ workers: "99" });
  await engine.answer(new Refusal("Too many.", "workers"));
  await engine.fail("It crashed.");
  await engine.restart();
  await engine.answer();
  const { params, inputs } = engine.asked.at(-1);
  deepEqual([params, inputs, session.waiting], [{}, [typed("Rome")], false]);
});

test("a page that opens with waiting typing shows its built-in run meanwhile", async () => {
  const { session, engine, shown } = newSession();
  session.open(BUILT_IN, 2, [typed("Rome")]);
  await tick();
  deepEqual([shown, session.inputs], [[[BUILT_IN.params, 2]], [typed("Rome")]]);
  await engine.answer();
  deepEqual(shown[1], [BUILT_IN.params, "stay"]);
});

test("the reader's moves do not shift the place in the story", () => {
  const [plain, edited] = [marked(0, 1, 2, 3), marked(0, 1, 1, 1, 2, 3)];
  equal(samePlace(plain, 2, edited), 4);
  equal(samePlace(edited, 2, edited), 2);
  equal(samePlace(edited, 3, plain), 1);
  equal(samePlace(plain, 3, marked(0, 1)), 3);
});

test("a run opens after the moves that were just made at its place, and no others", () => {
  const edited = marked(0, 1, 1, 1, 2, 2);
  equal(afterInputs(edited, 1, [typed("Rome")]), 3);
  equal(afterInputs(edited, 4, [typed("Rome")]), 4);
});
