// Judges job.json with the page's own Python. run_code.py has put its files in the working folder.
import { pathToFileURL } from "node:url";

const JUDGE = `
import json, sys
from pathlib import Path

job = Path("/job")
sys.path += map(str, sorted(job.glob("library-*.zip")))
from statelab_worker import add_extensions

add_extensions(json.dumps({file.stem: str(file) for file in job.glob("*.so")}))
from statelab.course.challenges import MendCode
from statelab.course.code.trials import fault_in

definition, answer = json.loads((job / "job.json").read_bytes())
json.dumps(fault_in(MendCode.read(definition), answer))
`;

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs").href);
const pyodide = await loadPyodide({ indexURL: process.cwd(), env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/job", process.cwd());
console.log(pyodide.runPython(JUDGE));
