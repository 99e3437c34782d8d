/** The ways that files arrive: picked, dropped or pasted. Python does the decoding. */

import { closestTarget, make } from "./dom";
import { warn } from "./notices";
import "./files.css";

export interface GivenFile {
  name: string;
  bytes: Uint8Array;
}

/** One byte past Python's limit is enough for it to refuse, however large the file is. */
const ENOUGH_BYTES = 20_000_001;

type Receiver = (files: GivenFile[], event: Event) => Promise<void>;

export function fromText(name: string, text: string): GivenFile {
  return { name, bytes: new TextEncoder().encode(text.slice(0, ENOUGH_BYTES)) };
}

/** Keeps the page's open files in its history entry, so that a reload or Back finds them. */
export function keepOpen(files: (GivenFile | undefined)[]): void {
  try {
    history.replaceState({ files }, "");
  } catch {
    // Some browsers limit an entry's size. The files are still on the reader's disk.
  }
}

export function keptOpen(): (GivenFile | undefined)[] {
  return history.state?.files ?? [];
}

/** Makes a button ask for files: one, or up to `most`. */
export function pickWith(button: HTMLElement, receive: Receiver, most: number): void {
  const input = make("input", { type: "file", multiple: most > 1, hidden: true });
  button.after(input);
  button.onclick = () => input.click();
  input.onchange = (event) => {
    deliver([...(input.files ?? [])], event, receive, most);
    // Otherwise, choosing a file again after mending it would not count as a change.
    input.value = "";
  };
}

/** Listens on the whole page. While a file is over it, the page shows the invitation. */
export function onDropOrPaste(receive: Receiver, invitation: string): void {
  document.body.dataset.invitation = invitation;
  const mark = (on: boolean) => document.body.classList.toggle("dropping", on);
  const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  document.addEventListener("drop", (event) => {
    mark(false);
    if (!holdsFiles(event)) return;
    event.preventDefault();
    deliver([...(event.dataTransfer?.files ?? [])], event, receive);
  });
  document.addEventListener("paste", (event) => {
    const typing = "input:not([type=range], [type=radio], [type=checkbox], [type=file]), textarea";
    if (!event.clipboardData || closestTarget(event, typing)) return;
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData("text/plain");
    deliver(files.length || !text ? files : [new File([text], "the pasted text")], event, receive);
  });
}

async function deliver(files: File[], event: Event, receive: Receiver, most = 2): Promise<void> {
  if (files.length === 0) return;
  try {
    if (files.length > most)
      throw new Error(`That is ${files.length} files. Give them one at a time.`);
    await receive(await Promise.all(files.map(read)), event);
  } catch (error) {
    warn(error);
  }
}

async function read(file: File): Promise<GivenFile> {
  try {
    const bytes = new Uint8Array(await file.slice(0, ENOUGH_BYTES).arrayBuffer());
    return { name: file.name, bytes };
  } catch {
    throw new Error(`Cannot read ${file.name}. Choose a file, not a folder.`);
  }
}
