export { Engine } from "./engine";
export { EngineFailure, PythonError, Refusal, Stopped } from "./errors";
export type { Runtime } from "./protocol";
export type { Body, Kind, Report, Result } from "./requests";
