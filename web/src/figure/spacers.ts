/** Keeps a figure as tall as its tallest step, so that the text below it never moves. */

import type { ReservedSpace } from "../generated";
import { find, findAll, make } from "../ui/dom";
import "./compact.css";
import "./code.css";

/** Where there is space, a small diagram is enlarged until it meets one of these limits. */
const MOST = { width: 660, height: 250, zoom: 1.25 };

export function reserveSpace(player: HTMLElement, reserved: ReservedSpace | undefined): void {
  const caption = find(player, ".caption");
  for (const old of findAll(caption, ".spacer")) old.remove();
  if (!reserved) return;
  const { sentences, closing, verdicts, across, down } = reserved;
  caption.append(
    ...sentences.map((text) => make("p", { className: "spacer for-sentence alone" }, text)),
    ...closing.map((text) => make("p", { className: "spacer for-sentence" }, text)),
    ...verdicts.map((innerHTML) => make("div", { className: "spacer for-banner", innerHTML })),
  );
  const zoom = Math.min(MOST.width / across.width, MOST.height / across.height, MOST.zoom);
  const sizes = {
    "--across-width": across.width / 16,
    "--across-height": across.height / 16,
    "--across-zoom": Math.max(1, zoom),
    "--down-width": down.width / 16,
    "--down-height": down.height / 16,
  };
  for (const [name, size] of Object.entries(sizes)) player.style.setProperty(name, size.toFixed(3));
}
