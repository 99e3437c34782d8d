import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "node:test";
import { SuspendData } from "../src/scorm/suspend-data";

const challenges = (count) =>
  Array.from({ length: count }, (_, n) => {
    return { lab: "lab", challenge: `c${n}`, edition: "e", code: String(n).padStart(6, "x") };
  });

function answer(data, { lab, challenge, edition }, given, standing = "solved") {
  data.openProgress().attempt({ lab, challenge, edition, answer: given, standing });
}

const solutions = (all, text) => {
  const progress = new SuspendData(all, text).openProgress();
  return all.map(({ challenge }) => progress.solution("lab", challenge, "e"));
};

test("everything comes back, in ASCII, though the challenges have changed places", () => {
  const all = challenges(3);
  const data = new SuspendData(all, "");
  answer(data, all[0], "6", "missed");
  answer(data, all[0], ["a", "b"]);
  answer(data, all[1], { policy: "é😀\n" }, "missed");
  data.write("statelab.workbench", 'print("ü")');
  const { text, left } = data.pack();
  match(text, /^[ -~]+$/);
  deepEqual(left, { solutions: [], keys: [], tries: false });
  deepEqual(new SuspendData([...all].reverse(), text).texts, data.texts);
});

test("long code gives way to short answers, is named, and still counts as solved", () => {
  const all = challenges(3);
  const data = new SuspendData(all, "");
  for (const [n, given] of ["x".repeat(3000), "y".repeat(2000), "4"].entries()) {
    answer(data, all[n], given);
  }
  data.write("draft", "z".repeat(2500));
  const { text, left } = data.pack();
  deepEqual(left, { solutions: [all[0]], keys: ["draft"], tries: true });
  deepEqual(solutions(all, text), [null, "y".repeat(2000), "4"]);
  deepEqual(new SuspendData(all, text).pack().solved, all);
});

test("a challenge's draft comes back, and gives way to solutions", () => {
  const all = challenges(1);
  const data = new SuspendData(all, "");
  const draft = () => new SuspendData(all, data.pack().text).openProgress().drafts.get("lab/c1");
  data.openProgress().keepDraft("lab/c1", "z".repeat(2500));
  equal(draft(), "z".repeat(2500));
  answer(data, all[0], "x".repeat(3000));
  equal(draft(), undefined);
  deepEqual(solutions(all, data.pack().text), ["x".repeat(3000)]);
});

test("code that outgrows the room stays at its last version that fitted, and drops no other", () => {
  const all = challenges(1);
  let data = new SuspendData(all, "");
  const reopen = () => (data = new SuspendData(all, data.pack().text));
  const lengths = () => ["one", "two"].map((key) => reopen().texts.get(key)?.length);
  data.write("one", "x".repeat(1000));
  data.write("two", "y".repeat(1500));
  answer(data, all[0], "s".repeat(500));
  reopen();
  for (const length of [3000, 5000]) {
    data.write("one", "x".repeat(length));
    deepEqual(data.pack().left.keys, ["one"]);
    deepEqual(lengths(), [1000, 1500]);
  }
  answer(data, all[0], "s".repeat(5000));
  deepEqual(data.pack().left.solutions, all);
  deepEqual(solutions(all, data.pack().text), ["s".repeat(500)]);
  data.write("two", null);
  data.write("one", "x".repeat(3000));
  deepEqual(lengths(), [3000, undefined]);
});

test("no length of answer passes the limit", () => {
  const all = challenges(2);
  for (let length = 4040; length < 4100; length++) {
    const data = new SuspendData(all, "");
    answer(data, all[0], "x".repeat(length));
    answer(data, all[1], "1");
    ok(data.pack().text.length <= 4096);
  }
});

test("the most challenges that a package may have all fit", () => {
  const all = challenges(682);
  const data = new SuspendData(all, "");
  for (const entry of all) {
    const key = `statelab.progress/2/solved/lab/${entry.challenge}`;
    data.write(key, JSON.stringify({ ...entry, answer: "1" }));
  }
  equal(data.pack().text, `${all.map(({ code }) => code).join("")}[0]`);
});

test("a mark survives a damaged text, and a package that lacks its challenge", () => {
  const all = challenges(2);
  const data = new SuspendData(all, "");
  answer(data, all[1], "4");
  const { text } = data.pack();
  deepEqual(solutions(all, text.slice(0, -3)), [undefined, null]);
  deepEqual(solutions(all, new SuspendData([all[0]], text).pack().text), [undefined, "4"]);
});
