/**
 * An embed starts no Python until it is touched. A run that needs Python waits under a cover. A
 * figure has no cover: it starts Python when it comes into view.
 */

import type { LabPage } from "../lab/page";
import { closestTarget, find, fromTemplate } from "../ui/dom";

/** Delays Python until the embed is touched. Returns the function that a touch calls. */
export function holdUntilTouched({ root, engine, session, state, player }: LabPage): () => void {
  // On a file:// page, starting Python fails at once. The error tells the reader how to run the
  // whole lab.
  if (location.protocol === "file:") engine.start();

  const cover = fromTemplate("cover");
  const release = engine.hold();
  let isInView = false;
  const update = () => {
    const isFigure = root.matches("[data-figure]");
    if (isFigure && isInView && session.needsPython) release();
    const isChecking = root.querySelector("#explore-panel:not([hidden]) [data-state=busy]");
    const needsPython = session.needsPython || state.isComparing || isChecking !== null;
    const covered = needsPython && !isFigure && engine.status === "idle";
    const hadFocus = cover.contains(document.activeElement);
    cover.hidden = !covered;
    if (hadFocus && !covered) player.focus();
  };
  find(root, "#stage").before(cover);
  state.changed.on(update);
  engine.changed.on(update);
  new IntersectionObserver((seen) => {
    isInView = seen.at(-1)?.isIntersecting ?? false;
    update();
  }).observe(root);
  update();

  // pointerdown and keydown do not count, because a reader who scrolls or tabs past an embed has
  // not used it.
  const touched = (event: Event) => closestTarget(event, "[data-full-page]") || release();
  for (const type of ["click", "input", "drop", "paste"])
    addEventListener(type, touched, { capture: true });
  return release;
}
