/** Opens the evidence that draw/policy_table.py put under each row, and marks the reader's row. */

import type { Session } from "../lab/session";
import { closestTarget, find, findAll } from "../ui/dom";
import { keyOf, type Section } from "./section";

export function mountTable({ root, drawn }: Section, session: Session): void {
  /** The id of the evidence on show. It outlives a redrawing, as rows arrive one by one. */
  let open: string | null = null;
  let focused: string | null = null;

  const update = () => {
    for (const cell of findAll(root, ".cell")) {
      const evidence = cell.getAttribute("aria-controls");
      cell.setAttribute("aria-expanded", String(evidence === open));
      find(root, `#${evidence}`).hidden = evidence !== open;
    }
    for (const design of findAll(root, "[data-params]")) {
      const params = JSON.parse(design.dataset.params ?? "");
      design.classList.toggle("current", keyOf(params) === keyOf(session.scene.run.params));
    }
  };
  const cellFor = (evidence: string | null) =>
    root.querySelector<HTMLElement>(`[aria-controls=${evidence}]`);

  root.addEventListener("click", (click) => {
    const evidence = closestTarget(click, ".cell")?.getAttribute("aria-controls");
    if (!evidence) return;
    open = evidence === open ? null : evidence;
    update();
  });
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !open) return;
    cellFor(open)?.focus();
    open = null;
    update();
  });
  document.addEventListener("focusin", (event) => {
    const cell = closestTarget(event, ".cell")?.getAttribute("aria-controls");
    focused = cell ?? closestTarget(event, ".evidence")?.id ?? null;
  });
  drawn.on(() => {
    update();
    if (document.activeElement === document.body) cellFor(focused)?.focus({ preventScroll: true });
  });
  session.loaded.on(update);
}
