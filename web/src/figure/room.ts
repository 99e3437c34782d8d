/** Keeps a figure as tall as its tallest step, so that the text below it never moves. */

import type { Room } from "../generated";
import { find, findAll, make } from "../ui/dom";
import "./compact.css";

export function keepRoom(player: HTMLElement, room: Room | undefined): void {
  const caption = find(player, ".caption");
  for (const old of findAll(caption, ".room")) old.remove();
  if (!room) return;
  const { sentences, verdicts, height } = room;
  caption.append(
    ...sentences.map((text) => make("p", { className: "room for-sentence" }, text)),
    ...verdicts.map((innerHTML) => make("div", { className: "room for-banner", innerHTML })),
  );
  player.style.setProperty("--diagram-height", `${height / 16}rem`);
}
