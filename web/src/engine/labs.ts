/** The site's labs, as Python sees them. The other end is statelab/authoring/archives.py. */

import type { Download } from "../generated";
import type { Downloads } from "./downloads";
import type { Runtime } from "./protocol";
import { reasons } from "./reasons";

const TIMEOUT_MS = 30_000;

export async function siteLabs(runtime: Runtime, downloads: Downloads): Promise<object> {
  const { labs, lab, base } = runtime;
  const own = lab && labs[lab] && (await downloads.bytes(labs[lab]));
  return {
    labs: Object.keys(labs),
    fetch: (id: string) => (id === lab ? own : fetchNow(labs[id] as Download, base)),
  };
}

/** A file's bytes, or an error message. Python is in the middle of a call, so this request blocks. */
function fetchNow({ name, size }: Download, base: string): Uint8Array | string {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(name, base), false);
  request.responseType = "arraybuffer";
  request.timeout = TIMEOUT_MS;
  try {
    request.send();
  } catch {
    return reasons.unreachable(name);
  }
  if (request.status !== 200) return reasons.refused(name, request.status);
  const bytes = new Uint8Array(request.response);
  return bytes.length === size ? bytes : reasons.damaged(name);
}
