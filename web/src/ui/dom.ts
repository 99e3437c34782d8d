/** Small helpers for finding and making elements. */

export function find<Found extends Element = HTMLElement>(
  within: ParentNode,
  selector: string,
): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function findAll<Found extends Element = HTMLElement>(
  within: ParentNode,
  selector: string,
): Found[] {
  return [...within.querySelectorAll<Found>(selector)];
}

/** The place on the page that a link's hash names, if it names one. */
export function elementAt(hash: string): HTMLElement | undefined {
  return findAll(document, "[id]").find(({ id }) => `#${encodeURIComponent(id)}` === hash);
}

/** The nearest match at or above an event's target. */
export function closestTarget<Found extends Element = HTMLElement>(
  event: Event,
  selector: string,
): Found | null {
  return event.target instanceof Element ? event.target.closest<Found>(selector) : null;
}

/** Strings among the children become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A copy of the element in a `<template>`. */
export function fromTemplate<Made extends HTMLElement = HTMLElement>(id: string): Made {
  const { content } = find<HTMLTemplateElement>(document, `#${id}`);
  return document.importNode(find<Made>(content, "*"), true);
}

/** What the build put in a `<script type="application/json">`. */
export function readData<Data>(id: string): Data {
  return JSON.parse(find(document, `script#${id}`).textContent ?? "");
}

/**
 * Sets an element's text if it differs. Writing the same text again would make a screen reader
 * repeat it, and can lose a click.
 */
export function setText(element: Element | null, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

/** Unlike `disabled`, this lets a button keep the focus when it becomes unavailable. */
export function setAvailable(button: HTMLElement, available: boolean): void {
  button.setAttribute("aria-disabled", String(!available));
}

/** Puts a message beside a control and ties the two together. An empty message clears it. */
export function setProblem(control: HTMLElement, place: HTMLElement, message: string): void {
  place.textContent = message;
  if (message) control.setAttribute("aria-invalid", "true");
  else control.removeAttribute("aria-invalid");
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
