/** The messages between a frame and its host. docs/embedding.md promises them for ever. */

const VERSION = 1;

export type Id = string | number;

export type ToFrame = { type: "open"; fragment: string } | { type: "replay"; id?: Id };

export type FromFrame =
  | { type: "ready"; lab: string }
  | { type: "finished"; lab: string; verdict: string }
  | { type: "challenge"; lab: string; challenge: string; solved: boolean }
  | { type: "replay"; id?: Id; replay: string }
  | { type: "error"; id?: Id; message: string };

/** The `allow` attribute of a frame that holds a lab. */
export const PERMISSIONS = "fullscreen; clipboard-write";

/** Canvas's own message, which `<state-lab>` obeys too. */
export const RESIZE = "lti.frameResize";

/** What reveal.js tells a frame when its slide comes and goes. `<state-lab>` says the same. */
export const SLIDE_START = "slide:start";
export const SLIDE_STOP = "slide:stop";

/** Posts a message to any origin, because a sandboxed window has no origin to name. */
export function post(to: Window, message: ToFrame | FromFrame): void {
  to.postMessage({ statelab: VERSION, ...message }, "*");
}

/** The height that a message asks for, if it asks for one. */
export function heightIn(data: { subject?: unknown; height?: unknown } | null): number | undefined {
  return data?.subject === RESIZE && typeof data.height === "number" ? data.height : undefined;
}

type Fields = Record<string, unknown>;

const FIELDS: Record<ToFrame["type"], string> = { open: "fragment", replay: "id" };

/**
 * Whether a message is statelab's. Course systems send messages of their own, which are ignored.
 */
export function isForUs(data: unknown): data is Fields {
  return typeof data === "object" && data !== null && "statelab" in data;
}

export function isId(id: unknown): id is Id {
  return typeof id === "string" || typeof id === "number";
}

export function readRequest({ statelab, type, ...rest }: Fields): ToFrame {
  if (statelab !== VERSION) {
    throw new Error(`statelab is ${describe(statelab)}. This frame speaks version ${VERSION}.`);
  }
  if (type !== "open" && type !== "replay") {
    throw new Error(`type is ${describe(type)}. Use “open” or “replay”.`);
  }
  const stray = Object.keys(rest).find((name) => name !== FIELDS[type]);
  if (stray !== undefined) {
    throw new Error(`“${type}” has no field ${describe(stray)}. It takes ${FIELDS[type]}.`);
  }
  const { fragment, id } = rest;
  if (type === "open") {
    if (typeof fragment === "string") return { type, fragment };
    throw new Error(`fragment is ${describe(fragment)}. Use text, as it follows # in a link.`);
  }
  if (id === undefined || isId(id)) return { type, id };
  throw new Error(`id is ${describe(id)}. Use text or a number.`);
}

export function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return `“${value.slice(0, 40)}${value.length > 40 ? "…" : ""}”`;
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
