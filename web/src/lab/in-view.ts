/** Where the settings stand above the picture, a changed setting must not play out of sight. */

import { closestTarget, find } from "../ui/dom";
import type { LabPage } from "./page";

export function mountInView({ root, player, session, settings: { form } }: LabPage): void {
  const screen = find(player.root, ".screen");
  // A run that a link or a host page asked for moves nothing.
  let changed = false;
  for (const type of ["input", "click"]) {
    const note = (event: Event) => {
      changed ||= closestTarget(event, "input, button") !== null;
    };
    form.addEventListener(type, note, true);
  }

  session.loaded.on(() => {
    const plays = changed && player.playing && !root.matches(".few-settings");
    changed = false;
    if (plays) queueMicrotask(bringIntoView); // By then the player has fitted its picture.
  });

  function bringIntoView(): void {
    const { top, bottom } = screen.getBoundingClientRect();
    if (top <= Math.max(0, form.getBoundingClientRect().bottom)) return;
    // Someone who is typing, or has a challenge to check, is not taken away. The run waits.
    const busy = form.querySelector(":focus-visible") || root.matches(".challenging");
    if (!busy) screen.scrollIntoView({ block: "nearest", behavior: "smooth" });
    else if (bottom > innerHeight) player.pause();
  }
}
