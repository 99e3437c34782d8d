/** A session whose Python answers only when a test says so. */

import { EngineFailure } from "../src/engine";
import { Session } from "../src/lab/session";
import { Signal } from "../src/ui/signal";

const DEFAULTS = { policy: "safe", workers: "2", rounds: "2" };

export const run = (params = {}, schedule = []) => ({ params, schedule });
export const BUILT_IN = run({ policy: "lossy" });

/** Lets every promise that can settle do so. */
export const tick = () => new Promise(setImmediate);

function sceneOf({ params, schedule }) {
  return { run: { params, schedule }, values: { ...DEFAULTS, ...params } };
}

class FakeEngine {
  changed = new Signal();
  failure = null;
  /** The body of every request so far. */
  asked = [];
  #open = [];

  ask(_kind, body) {
    if (this.failure) return Promise.reject(new EngineFailure(this.failure));
    this.asked.push(body);
    return new Promise((resolve, reject) => this.#open.push({ body, resolve, reject }));
  }

  /** Answers the oldest open request with the run that it names, or with an error. */
  async answer(error) {
    await tick();
    const { body, resolve, reject } = this.#open.shift();
    if (error) reject(error);
    else resolve({ scene: sceneOf(body), refused: {}, notice: null });
    await tick();
  }

  async fail(reason) {
    await tick();
    for (const { reject } of this.#open.splice(0)) reject(new EngineFailure(reason));
    await this.#change(reason);
  }

  restart() {
    return this.#change(null);
  }

  #change(failure) {
    this.failure = failure;
    this.changed.emit();
    return tick();
  }
}

/** `shown`, `refused` and `warned` record all that the reader has seen. */
export function newSession() {
  const config = {
    lab: "toy",
    onChange: "play",
    defaults: DEFAULTS,
    prebuilt: [{ run: BUILT_IN, asset: "lossy.js" }],
  };
  const [shown, refused, warned] = [[], [], []];
  const display = {
    scene: sceneOf(run()),
    step: 3,
    fetch: async () => sceneOf(BUILT_IN),
    show({ scene }, landing) {
      this.scene = scene;
      shown.push([scene.run.params, landing]);
    },
    warn: (error) => warned.push(error.message),
  };
  const engine = new FakeEngine();
  const session = new Session(config, engine, display);
  session.refused.on(({ parameter }) => refused.push(parameter));
  return { session, engine, display, shown, refused, warned };
}
