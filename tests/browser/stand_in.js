// Follows the real worker's script, and has CPython answer in Pyodide's place. See stand_in.py.
self.standIn = (launcher) => {
  const real = self.onmessage;
  // Holding the response keeps its connection open, and so keeps this worker's Python alive.
  let python;
  let queue = Promise.resolve();

  async function start(event) {
    const { runtime } = event.data;
    postMessage({ type: "downloaded", fraction: 0 });
    // So that a test can hold back Python's download, or make it fail.
    const wasm = new URL(runtime.wasm.name, runtime.base);
    const download = await fetch(wasm, { method: "HEAD" }).catch(() => undefined);
    if (runtime.wheel || !download?.ok) {
      self.onmessage = real;
      return real(event);
    }
    python = await fetch(launcher, { method: "POST", body: JSON.stringify(runtime) });
    postMessage({ type: "ready" });
  }

  async function ask({ kind, request, files }) {
    const body = JSON.stringify({ kind, request, files: files.map((file) => file.toBase64()) });
    const response = await fetch(python.headers.get("Content-Location"), { method: "POST", body });
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) postMessage(JSON.parse(line));
    }
  }

  self.onmessage = (event) => {
    queue = queue
      .then(() => (event.data.type === "start" ? start(event) : ask(event.data)))
      .catch((error) => postMessage({ type: "failed", reason: `The stand-in failed: ${error}` }));
  };
};
