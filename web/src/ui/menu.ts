/** A button that opens a menu. Safari 16 has no popovers. */

import { closestTarget } from "./dom";
import { Signal } from "./signal";

export class Menu {
  readonly opened = new Signal();

  constructor(
    private readonly button: HTMLElement,
    private readonly menu: HTMLElement,
  ) {
    button.onclick = () => this.setOpen(button.ariaExpanded !== "true");
    // Capturing closes it first, so that a dialog opened from it returns the focus to the button.
    menu.addEventListener("click", (click) => closestTarget(click, "button") && this.leave(), true);
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        if (![button, menu].some((part) => part.contains(target as Node))) this.setOpen(false);
      });
    }
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || menu.hidden) return;
      event.preventDefault();
      this.leave();
    };
    document.addEventListener("keydown", closeOnEscape, true);
  }

  private leave(): void {
    this.button.focus();
    this.setOpen(false);
  }

  private setOpen(open: boolean): void {
    this.menu.hidden = !open;
    this.button.ariaExpanded = String(open);
    if (open) this.opened.emit();
  }
}
