/** Keeps a figure as tall as its tallest step, so that the text below it never moves. */

import type { Room } from "../generated";
import { find, findAll, make } from "../ui/dom";
import "./compact.css";
import "./code.css";

/** Where there is space, a small diagram is enlarged until it meets one of these. */
const MOST = { width: 660, height: 250, zoom: 1.25 };

export function keepRoom(player: HTMLElement, room: Room | undefined): void {
  const caption = find(player, ".caption");
  for (const old of findAll(caption, ".room")) old.remove();
  if (!room) return;
  const { sentences, closing, verdicts, width, height } = room;
  caption.append(
    ...sentences.map((text) => make("p", { className: "room for-sentence alone" }, text)),
    ...closing.map((text) => make("p", { className: "room for-sentence" }, text)),
    ...verdicts.map((innerHTML) => make("div", { className: "room for-banner", innerHTML })),
  );
  const zoom = Math.max(1, Math.min(MOST.width / width, MOST.height / height, MOST.zoom));
  player.style.setProperty("--diagram-height", `${height / 16}rem`);
  player.style.setProperty("--enlarged", zoom.toFixed(2));
}
