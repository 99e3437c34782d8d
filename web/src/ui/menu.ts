/** A button that opens a menu. Safari 16 has no popovers. */

import { closestTarget } from "./dom";

export function mountMenu(button: HTMLElement, menu: HTMLElement, opened?: () => void): void {
  const setOpen = (open: boolean) => {
    menu.hidden = !open;
    button.ariaExpanded = String(open);
    if (open) opened?.();
  };
  const leave = () => {
    button.focus();
    setOpen(false);
  };
  button.onclick = () => setOpen(button.ariaExpanded !== "true");
  // Capturing closes it first, so that a dialog opened from it returns the focus to the button.
  menu.addEventListener("click", (click) => closestTarget(click, "button, a") && leave(), true);
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      if (![button, menu].some((part) => part.contains(target as Node))) setOpen(false);
    });
  }
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || menu.hidden) return;
    event.preventDefault();
    leave();
  };
  document.addEventListener("keydown", closeOnEscape, true);
}
