import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { Progress } from "../src/challenges/progress";
import { Signal } from "../src/ui/signal";

function newStore(texts = new Map()) {
  const write = (key, text) => (text === null ? texts.delete(key) : texts.set(key, text));
  return { isKept: true, changed: new Signal(), read: () => new Map(texts), write };
}

/** The right answer is "2". */
function give(progress, answers, edition = "e") {
  for (const answer of answers) {
    const standing = answer === "2" ? "solved" : "missed";
    progress.attempt({ lab: "lab", challenge: "one", edition, answer, standing });
  }
}

const triesOf = ({ tries }) => tries.map(({ first, count }) => [first, count]);

test("tries are counted up to the solution, and a repeat is no new try", () => {
  const store = newStore();
  give(new Progress(store), ["6", "6", "4"]);
  give(new Progress(store), ["2", "9", "2"]);
  deepEqual(triesOf(new Progress(store)), [["6", 3]]);
});

test("new rules start the count again", () => {
  const progress = new Progress(newStore());
  give(progress, ["6", "2"]);
  give(progress, ["5", "4", "3"], "new");
  deepEqual(triesOf(progress), [["5", 3]]);
});

test("after a miss that version 1 stored, no answer passes for the first", () => {
  const entries = [{ lab: "lab", challenge: "one", edition: "e", answer: "6", solved: false }];
  const progress = new Progress(newStore(new Map([["", JSON.stringify({ entries })]])));
  give(progress, ["2"]);
  deepEqual([progress.tries, progress.solution("lab", "one", "e")], [[], "2"]);
});

test("a tab with a stale read does not replace the first answer", (t) => {
  let now = 0;
  t.mock.method(Date, "now", () => ++now);
  const store = newStore();
  const stale = new Progress(store);
  give(new Progress(store), ["6"]);
  give(stale, ["2"]);
  deepEqual(triesOf(stale).flat(), ["6", 1, "2", 1]);
});

test("tries from elsewhere count once, and damaged ones not at all", () => {
  const progress = new Progress(newStore());
  const tries = { challenge: "lab/one", began: 1, first: "6", count: 3 };
  progress.addTries([tries, null, { ...tries, began: "x" }]);
  progress.addTries([tries, { ...tries, count: 2 }]);
  deepEqual(progress.tries, [tries]);
});

test("a change in the store is passed on", () => {
  const store = newStore();
  const progress = new Progress(store);
  let heard;
  progress.changed.on(() => (heard = progress.name));
  store.write("/2/name", "Ada");
  store.changed.emit();
  equal(heard, "Ada");
});
