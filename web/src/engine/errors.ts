/** statelab refused the input. The message is for the reader. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    message: string,
    /** The setting at fault, if one is. */
    readonly parameter: string | null,
  ) {
    super(message);
  }
}

/** Python raised an exception that it did not expect. The engine still works. */
export class PythonError extends Error {
  override name = "PythonError";

  constructor(
    message: string,
    readonly traceback: string,
  ) {
    super(message);
  }
}

/** Python did not start, or has died. The message is for the reader. */
export class EngineFailure extends Error {
  override name = "EngineFailure";
}

/** The engine was stopped before it answered. */
export class Stopped extends Error {
  override name = "Stopped";
}
