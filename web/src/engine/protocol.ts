/** What the page and the worker say to each other. */

import type { Download, Requests, Runtime as RuntimeFiles } from "../generated";

/** A kind of request. src/statelab/browser/ declares each, with its three types. */
export type Kind = keyof Requests;
export type Body<K extends Kind> = Requests[K]["body"];
export type Report<K extends Kind> = Requests[K]["report"];
export type Result<K extends Kind> = Requests[K]["result"];

export interface Runtime extends RuntimeFiles {
  /** The URL of the assets folder, or of any file in it, such as `document.currentScript.src`. */
  base: string;
  /** The playground's runtime has no statelab among its archives, and installs it from this. */
  wheel?: Download;
  /** The page's own lab, which is downloaded with Python. */
  lab?: string;
  /** Python is ended if its memory would grow past this many bytes. */
  memoryLimit?: number;
  /**
   * This request is made before the engine says that it is ready, so that the first real answer is
   * quick.
   */
  warm?: { kind: string; request: unknown };
}

export interface Question {
  type: "ask";
  kind: string;
  /** The request's body, as JSON. */
  request: string;
  files: Uint8Array[];
}

export type ToWorker = { type: "start"; runtime: Runtime } | Question;

/** A report or an answer belongs to the oldest question that is still open. */
export type FromWorker =
  | { type: "downloaded"; fraction: number }
  | { type: "ready" }
  | { type: "failed"; reason: string }
  | { type: "report"; json: string }
  | { type: "answer"; json: string };

export type Answer =
  | { result: unknown }
  | { refusal: { message: string; parameter: string | null } }
  | { error: { message: string; traceback: string } };
