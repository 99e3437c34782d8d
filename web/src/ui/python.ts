/** The page's Python, and what the reader is told about it. */

import { Engine, type Kind, type Runtime } from "../engine";
import { assetsBase as base } from "./assets";
import { find, readData } from "./dom";

/** A new engine. It starts when it is told to, or when it is first asked something. */
export function newEngine(
  warmUp?: Extract<Kind, `${string}.warm`>,
  options: Pick<Runtime, "lab" | "memoryLimit"> = {},
): Engine {
  const warm = warmUp && { kind: warmUp, request: { lab: options.lab } };
  return new Engine({ ...readData<Runtime>("runtime"), ...options, base, warm });
}

/** Keeps the `engine_status` and `engine_failure` macros' markup in step with an engine. */
export function showEngineStatus(engine: Engine, within: HTMLElement): void {
  const status = find(within, ".engine-status");
  const failure = find(within, ".engine-failure");
  find(failure, "button").onclick = () => engine.start();

  const update = () => {
    const percent = Math.round(engine.progress * 100);
    status.dataset.status = engine.status;
    status.textContent = {
      idle: "",
      loading: `Starting Python, ${percent}%`,
      ready: "Python is ready",
      failed: "Python is unavailable",
    }[engine.status];
    failure.hidden = engine.status !== "failed";
    find(failure, "[data-reason]").textContent = engine.failure;
  };
  engine.changed.on(update);
  update();
}
