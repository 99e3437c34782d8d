/** Why Python is not running, in words for the reader. */

import type { Download } from "../generated";

export const reasons = {
  fromDisk:
    "Browsers do not start Python in a page opened from a file. " +
    "Run “statelab serve”, or put the site on a web server.",
  sandboxed:
    "This frame is sandboxed, and the site’s host does not let it load Python " +
    "(it sends no Access-Control-Allow-Origin header). Open the page in its own tab.",
  blocked:
    "The browser would not start Python’s worker. Try again, in case its download was cut. " +
    "Otherwise a content security policy probably forbids it: " +
    "if this page is in a frame, open it in its own tab.",
  noWasm:
    "Python needs WebAssembly, which is turned off in this browser " +
    "or forbidden by the site’s content security policy.",
  stalled: "The download of Python has stalled. Check your connection and try again.",
  tooSlow: "Python was downloaded but did not finish starting. Close some tabs and try again.",
  unreachable: (file: string) =>
    `Part of Python (${file}) could not be downloaded. Check your connection and try again.`,
  refused: (file: string, status: number) =>
    `The site answered ${status} for part of Python (${file}). ` +
    "Reload the page; if that does not help, the site needs to be uploaded again in full.",
  damaged: (file: string) =>
    `Part of Python (${file}) arrived damaged. ` +
    "Reload the page; if that does not help, the site needs to be uploaded again in full.",
  wrongType: (file: string, type: string) =>
    `The site serves ${file} as “${type}”, which browsers refuse to run. ` +
    "Its host must serve .js files as text/javascript.",
  didNotStart: (detail: string) => `Python could not start in this browser (${detail}).`,
  outOfMemory: (megabytes: number) =>
    `Python ran out of its ${megabytes} MB of memory. ` +
    "Look for a list that only grows, or for tasks that are started without end.",
  crashed: (detail: string) => `Python stopped working (${detail}). Try again.`,
};

/**
 * Browsers do not say why a script failed to load, so ask for it again and see.
 * Undefined if it arrives whole this time.
 */
export async function whyScriptFailed(
  { name, size }: Download,
  base: string,
): Promise<string | undefined> {
  const response = await fetch(new URL(name, base)).catch(() => undefined);
  if (!response) return self.origin === "null" ? reasons.sandboxed : reasons.unreachable(name);
  if (!response.ok) return reasons.refused(name, response.status);
  const type = response.headers.get("Content-Type") ?? "";
  if (!/(java|ecma)script/i.test(type)) return reasons.wrongType(name, type);
  const body = await response.arrayBuffer().catch(() => undefined);
  if (!body) return reasons.unreachable(name);
  return body.byteLength === size ? undefined : reasons.damaged(name);
}
