/** The types of each kind of request. src/statelab/browser/requests/ declares them. */

import type { Requests } from "../generated";

export type Kind = keyof Requests;
export type Body<K extends Kind> = Requests[K]["body"];
export type Report<K extends Kind> = Requests[K]["report"];
export type Result<K extends Kind> = Requests[K]["result"];
