/**
 * Takes files to their own lab's page, or to the Compare page.
 *
 * A verified run travels as a link. Anything else travels in `window.name`, which outlives the
 * page, works where storage is blocked, and puts nothing in the history.
 */

import type { Opened } from "../generated";
import { writeLink } from "../lab/link";
import type { GivenFile } from "../ui/files";

const PREFIX = "statelab.files:";

type Destination = Pick<Opened, "lab" | "run">;

interface FilesInTransit {
  /** The window's own name, which a host page may rely on. */
  was: string;
  /** Each byte is one character. */
  files: { name: string; bytes: string }[];
}

function labLink({ lab, run }: Destination): string {
  const fragment = run && writeLink({ run, step: 0, options: {} });
  return `${lab}.html${fragment ? `#${fragment}` : ""}`;
}

/** Makes a link open a file in its lab. */
export function linkToLab(link: HTMLAnchorElement, opened: Destination, file: GivenFile): void {
  link.href = labLink(opened);
  link.onclick = (click) => {
    if (opened.run) return;
    click.preventDefault();
    goToLab(opened, [file]);
  };
}

/** `last` describes the last of the files. */
export function goToLab(last: Destination, files: GivenFile[]): void {
  if (!last.run || files.length > 1) handOver(files);
  location.assign(labLink(last));
}

export function goToCompare(files: GivenFile[]): void {
  handOver(files);
  location.assign("compare.html");
}

function handOver(files: GivenFile[]): void {
  const packed = files.map(({ name, bytes }) => ({ name, bytes: pack(bytes) }));
  window.name =
    PREFIX + JSON.stringify({ was: window.name, files: packed } satisfies FilesInTransit);
}

/** The files that the page before this one sent, if it sent any. */
export function takeHandover(): GivenFile[] {
  if (!window.name.startsWith(PREFIX)) return [];
  const { was, files }: FilesInTransit = JSON.parse(window.name.slice(PREFIX.length));
  window.name = was;
  return files.map(({ name, bytes }) => ({ name, bytes: unpack(bytes) }));
}

function pack(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function unpack(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
