export { Engine } from "./engine";
export { EngineFailure, PythonError, Refusal, Stopped } from "./errors";
export type { Body, Kind, Report, Result, Runtime } from "./protocol";
