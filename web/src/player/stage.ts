/** Shows a scene's markup as it stands at one step. draw/timing.py explains the tags. */

import type { Frame, Scene } from "../generated";
import { closestTarget, find, findAll, prefersStillness } from "../ui/dom";
import { printInRows } from "./print";
import { fit, follow, scrollClearOfTransport } from "./viewport";

const PARTS = ["banner", "picture", "details"] as const;

interface Tagged {
  element: Element;
  clock: string;
  at: number;
  changed: number;
  from: number;
  until: number;
  look?: "absent" | "future" | "now" | "past";
}

export class Stage {
  private layout = "";
  /** The root's width at the last refit. */
  private width = 0;
  /** The scene, until it has been fitted. */
  private unfitted?: Scene;
  private tagged: Tagged[] = [];
  private followers: HTMLElement[] = [];

  constructor(private readonly root: HTMLElement) {
    printInRows(root);
    root.addEventListener("click", (click) => {
      if (closestTarget(click, "[data-control], .scrubber")) scrollClearOfTransport(root);
    });
    // The window's height, and all that stands above the picture, decide how tall it may be.
    // Fitting changes the height, which an observer may not do to what it observes.
    const refit = () => requestAnimationFrame(() => this.refitSoon());
    addEventListener("resize", refit);
    new ResizeObserver(refit).observe(document.body);
    new ResizeObserver(() => root.clientWidth !== this.width && refit()).observe(root);
  }

  load(scene: Scene): void {
    if (scene === this.unfitted) return;
    for (const name of PARTS) {
      const part = find(this.root, `.${name}`);
      const fresh = document.createElement("template");
      fresh.innerHTML = scene[name];
      const slots = findAll(fresh.content, "[data-slot]");
      if (scene.layout !== this.layout || slots.length === 0) part.replaceChildren(fresh.content);
      else refill(findAll(part, "[data-slot]"), slots);
    }
    this.layout = scene.layout;
    this.tagged = findAll(this.root, "[data-at], [data-from], [data-until], [data-changed]").map(
      read,
    );
    this.followers = findAll(this.root, "[data-follow]");
    this.unfitted = scene;
  }

  paint(step: number, frame: Frame, animate: boolean): void {
    for (const tagged of this.tagged) {
      const { element, clock, at, changed, from, until, look } = tagged;
      const now = frame.clocks?.[clock] ?? step;
      const absent = now < from || now >= until;
      const tense = at > now ? "future" : at === now || changed === now ? "now" : "past";
      // A step changes few elements, and touching the rest would cost frames in a long run.
      tagged.look = absent ? "absent" : tense;
      if (tagged.look === look) continue;
      element.toggleAttribute("hidden", absent);
      element.classList.toggle("future", tagged.look === "future");
      element.classList.toggle("now", tagged.look === "now");
      if (element.localName === "mark") showCurrent(element.closest("li"));
    }
    // Measuring lays the page out. So a new scene waits until the page has made all its changes.
    if (this.unfitted) queueMicrotask(() => this.unfitted && this.settle());
    else for (const region of this.followers) follow(region, animate);
    if (animate && !prefersStillness()) findAll(this.root, ".now [data-travel]").forEach(travel);
  }

  private settle(): void {
    if (this.canWait) return; // A refit follows the first paint.
    this.fit(false);
    for (const region of this.followers) follow(region, false);
  }

  /** A lesson has many players, and only those in sight are needed for its first paint. */
  private get canWait(): boolean {
    return this.width === 0 && this.root.getBoundingClientRect().top > innerHeight;
  }

  private refitSoon(): void {
    if (this.canWait) setTimeout(() => this.refit(), 50);
    else this.refit();
  }

  private refit(): void {
    const { clientWidth } = this.root;
    this.fit(true);
    if (clientWidth !== this.width) for (const region of this.followers) follow(region, false);
    this.width = clientWidth;
  }

  private fit(resized: boolean): void {
    this.unfitted = undefined;
    for (const lanes of findAll(this.root, ".lanes[data-follow]")) {
      if (!(fit(lanes, resized) && resized)) continue;
      for (const region of this.followers) follow(region, false);
    }
  }

  /** The frame that a click asks for, if it asks for one. */
  frameAt(click: Event, frames: Frame[]): number | undefined {
    const element = closestTarget(click, "[data-at]");
    if (!element || getSelection()?.toString()) return undefined;
    const { clock, at } = read(element);
    const index = frames.findIndex((frame, step) => (frame.clocks?.[clock] ?? step) === at);
    return index < 0 ? undefined : index;
  }
}

/** Keeps the elements around the slots, and so the focus, the caret and the scroll positions. */
function refill(slots: HTMLElement[], fresh: HTMLElement[]): void {
  slots.forEach((slot, index) => {
    slot.replaceChildren(...(fresh[index]?.childNodes ?? []));
  });
}

/** A line of code is current while an actor's marker is on it. */
function showCurrent(line: Element | null): void {
  if (line?.querySelector("mark:not([hidden])")) line.setAttribute("aria-current", "step");
  else line?.removeAttribute("aria-current");
}

function read(element: HTMLElement): Tagged {
  const { at, changed, from = 0, until = Infinity } = element.dataset;
  return {
    element,
    clock: element.closest<HTMLElement>("[data-clock]")?.dataset.clock ?? "",
    at: Number(at),
    changed: Number(changed),
    from: Number(from),
    until: Number(until),
  };
}

function travel(chip: HTMLElement, index: number): void {
  const [x, y] = (chip.dataset.travel ?? "").split(" ");
  chip.animate([{ transform: `translate(${x}px, ${y}px)` }, { transform: "none" }], {
    duration: 550,
    delay: index * 40,
    easing: "ease-in-out",
    fill: "backwards",
  });
}
