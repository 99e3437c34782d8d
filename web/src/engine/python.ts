/** Starts Pyodide from a runtime's files. The other end is bundler/guest/statelab_worker.py. */

import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import { Downloads } from "./downloads";
import { EngineFailure } from "./errors";
import { siteLabs } from "./labs";
import type { Runtime } from "./protocol";
import { reasons } from "./reasons";

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;

const EMPTY_WASM = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const FOLDER = "/lib";

/** An interpreter that can import all that the runtime holds. */
export async function startPython(
  runtime: Runtime,
  onProgress: (fraction: number) => void,
): Promise<PyodideAPI> {
  if (!runtime.wheel) return startWithArchives(runtime, onProgress);
  // The wheel is fetched first because it is small, and because Pyodide borrows `fetch` while it
  // starts.
  const [wheel, pyodide] = await Promise.all([
    new Downloads(runtime, () => {}).bytes(runtime.wheel),
    startWithArchives(runtime, onProgress),
  ]);
  const path = `/tmp/${runtime.wheel.name}`;
  pyodide.FS.writeFile(path, wheel);
  // The wheel's dependencies are there already, and micropip must never look for them elsewhere.
  await pyodide.pyimport("micropip").install.callKwargs(`emfs:${path}`, { deps: false });
  return pyodide;
}

async function startWithArchives(
  runtime: Runtime,
  onProgress: (fraction: number) => void,
): Promise<PyodideAPI> {
  try {
    new WebAssembly.Module(EMPTY_WASM);
  } catch {
    throw new EngineFailure(reasons.noWasm);
  }
  const downloads = new Downloads(runtime, onProgress);
  const archives = runtime.archives.map((file) => ({ file, path: `${FOLDER}/${file.name}` }));
  const extensions = Object.entries(runtime.extensions).map(([module, file]) => ({
    module,
    file,
    path: `${FOLDER}/${module}.so`,
  }));
  // The interpreter starts as soon as it can, while the packages are still on their way.
  const [pyodide, labs, ...packages] = await Promise.all([
    startInterpreter(runtime, downloads),
    siteLabs(runtime, downloads),
    ...[...archives, ...extensions].map(async ({ file, path }) => ({
      path,
      bytes: await downloads.bytes(file),
    })),
  ]);
  for (const { path, bytes } of packages) pyodide.FS.writeFile(path, bytes, { canOwn: true });
  pyodide.registerJsModule("statelab_site", labs);
  pyodide.runPython(`import sys; sys.path += ${JSON.stringify(archives.map(({ path }) => path))}`);
  const worker = pyodide.pyimport("statelab_worker");
  worker.add_extensions(
    JSON.stringify(Object.fromEntries(extensions.map(({ module, path }) => [module, path]))),
  );
  return pyodide;
}

async function startInterpreter(runtime: Runtime, downloads: Downloads): Promise<PyodideAPI> {
  const [wasm, stdlib, interpreter] = await Promise.all([
    downloads.wasm(runtime.wasm),
    downloads.bytes(runtime.stdlib),
    downloads.script<{ default: Options["createPyodideModule"] }>(runtime.interpreter),
  ]);
  // Pyodide fetches its wasm under a fixed name, and waits for ever if it cannot instantiate it.
  // It has no option for either, so while it starts, these two stand in for the browser's own.
  const { fetch } = self;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      self.fetch = async (url) => new Response(String(url).endsWith(".zip") ? stdlib : null);
      WebAssembly.instantiateStreaming = async (_, imports) => {
        const instance = WebAssembly.instantiate(wasm, imports);
        instance.catch(reject);
        return { module: wasm, instance: await instance };
      };
      loadPyodide({
        indexURL: new URL(".", runtime.base).href,
        createPyodideModule: interpreter.default,
        lockFileContents: JSON.stringify({ info, packages: {} }),
      }).then(resolve, reject);
    });
  } finally {
    self.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
