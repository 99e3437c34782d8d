/** The messages between a frame and its host. docs/embedding.md promises them for ever. */

export const VERSION = 1;

export type Id = string | number;

export type ToFrame = { type: "open"; fragment: string } | { type: "replay"; id?: Id };

export type FromFrame =
  | { type: "ready"; lab: string }
  | { type: "finished"; lab: string; verdict: string }
  | { type: "challenge"; lab: string; challenge: string; solved: boolean }
  | { type: "replay"; id?: Id; replay: string }
  | { type: "error"; id?: Id; message: string };

/** Canvas's own message, which `<state-lab>` obeys too. */
export const RESIZE = "lti.frameResize";

/** What reveal.js tells a frame when its slide comes and goes. `<state-lab>` says the same. */
export const SLIDE_START = "slide:start";
export const SLIDE_STOP = "slide:stop";

/** To any origin, because a sandboxed window has none to name. */
export function post(to: Window, message: ToFrame | FromFrame): void {
  to.postMessage({ statelab: VERSION, ...message }, "*");
}

/** The height that a message asks for, if it asks for one. */
export function heightIn(data: { subject?: unknown; height?: unknown } | null): number | undefined {
  return data?.subject === RESIZE && typeof data.height === "number" ? data.height : undefined;
}
