/** `<state-lab>`: a lab in a frame that loads when it comes near, and fits its content. */

import {
  type FromFrame,
  heightIn,
  type Id,
  PERMISSIONS,
  post,
  SLIDE_START,
  SLIDE_STOP,
  type ToFrame,
} from "./embedding/protocol";
import { make } from "./ui/dom";

/** HTML's global attributes, and the one by which Markdown tools mark HTML. */
const NOT_OURS = (
  "accesskey autocapitalize autocorrect autofocus class contenteditable dir draggable " +
  "enterkeyhint exportparts hidden id inert inputmode is itemid itemprop itemref itemscope " +
  "itemtype lang markdown nonce part popover role slot spellcheck style tabindex title " +
  "translate writingsuggestions"
).split(" ");

/** A `<state-lab>`'s attributes, read as the fragment of a link. */
function fragmentOf(element: HTMLElement): string {
  const isHandler = (name: string) => name.startsWith("on") && name in element;
  const ours = [...element.attributes].filter(
    ({ name }) =>
      // Frameworks add marks of their own, such as `_ngcontent-c1` and `x-on:ready`.
      /^(?!data-|aria-)(ui\.)?[a-z][\w-]*$/.test(name) &&
      !(name === "lab" || NOT_OURS.includes(name) || isHandler(name)),
  );
  return ours.map(({ name, value }) => `${name}=${encodeURIComponent(value)}`).join("&");
}

const STYLE = `
:host { display: block; margin-block: 1em }
:host([hidden]) { display: none }
div { overflow: hidden; border: 1px solid #8885; border-radius: 10px }
div:empty { height: 640px }
iframe { display: block; width: 100%; height: 640px; border: 0 }
:host(:is([ui\\.view="figure" i], [ui\\.figure])) :is(div:empty, iframe) { height: 390px }
p { margin: 1em }`;

/** A frame's first message may arrive after its load event. */
const TIMEOUT_MS = 3000;

// A module has no current script.
const script = document.currentScript ?? document.querySelector("script[src$='embed.js']");
const site = (script as HTMLScriptElement).src;

interface Waiter {
  resolve(replay: string): void;
  reject(error: Error): void;
}

class StateLab extends HTMLElement {
  readonly #box = make("div");
  readonly #nearness = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#load(),
    { rootMargin: "300px" },
  );
  readonly #slideChanges = new MutationObserver(() => this.#tellOfSlide());
  readonly #waiters = new Map<Id | undefined, Waiter>();
  #frame?: HTMLIFrameElement;
  /** The lab that was loaded, and the fragment that its frame was given last. */
  #shown?: { lab: string | null; fragment: string };
  #ready = false;
  #failure?: Error;
  #asked = 0;

  constructor() {
    super();
    // A sheet made here, unlike a style element, passes a strict content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#box);
    // Each lab has settings of its own, so there is no list for `observedAttributes`.
    new MutationObserver(() => this.#update()).observe(this, { attributes: true });
  }

  connectedCallback(): void {
    addEventListener("message", this.#hear);
    this.#nearness.observe(this);
    const slide = this.closest(".reveal .slides section");
    if (slide) this.#slideChanges.observe(slide, { attributeFilter: ["class"] });
    const stack = slide?.parentElement?.closest("section");
    if (stack) this.#slideChanges.observe(stack, { attributeFilter: ["class"] });
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.#hear);
    this.#nearness.disconnect();
    this.#slideChanges.disconnect();
    this.#unload("The element was removed from the page.");
  }

  /** The text of the replay file of the run on screen, once any change has been applied. */
  replay(): Promise<string> {
    return new Promise((resolve, reject) => {
      if (!this.isConnected) throw new Error("Add the element to the page first.");
      this.#load();
      this.#update();
      if (this.#failure) throw this.#failure;
      const id = ++this.#asked;
      this.#waiters.set(id, { resolve, reject });
      this.#send({ type: "replay", id });
    });
  }

  #load(): void {
    if (this.#shown || !this.isConnected) return;
    const [lab, fragment] = [this.getAttribute("lab"), fragmentOf(this)];
    this.#shown = { lab, fragment };
    const name = lab?.trim().toLowerCase();
    if (!name) {
      this.#fail("<state-lab> needs a lab attribute, which names the lab to show.");
      return;
    }
    const page = new URL(`embed/${encodeURIComponent(name)}.html`, site);
    const frame = make("iframe", {
      src: fragment ? `${page}#${fragment}` : page.href,
      title: this.title || `statelab: ${name}`,
      allow: PERMISSIONS,
    });
    const giveUp = () => {
      if (this.#ready || this.#frame !== frame) return;
      this.#fail(
        `No lab answered at ${page}. Check the lab attribute, and that frames are allowed.`,
      );
    };
    frame.onload = () => setTimeout(giveUp, TIMEOUT_MS);
    this.#frame = frame;
    this.#box.append(frame);
  }

  #unload(why: string): void {
    this.#rejectAll(new Error(why));
    this.#box.replaceChildren();
    this.#frame = this.#shown = this.#failure = undefined;
    this.#ready = false;
  }

  #update(): void {
    const fragment = fragmentOf(this);
    if (!this.#shown) return;
    if (this.#shown.lab !== this.getAttribute("lab")) {
      // This makes a new frame, since navigating the old one would add to the host's history.
      this.#unload("The lab attribute changed.");
      this.#load();
    } else if (this.#ready && this.#shown.fragment !== fragment) {
      this.#shown.fragment = fragment;
      this.#send({ type: "open", fragment });
    }
  }

  #send(message: ToFrame): void {
    if (this.#ready && this.#frame?.contentWindow) post(this.#frame.contentWindow, message);
  }

  readonly #hear = ({ source, data }: MessageEvent): void => {
    if (!this.#frame || source !== this.#frame.contentWindow) return;
    const height = heightIn(data);
    if (height) this.#frame.style.height = `${height}px`;
    if (!data?.statelab) return;

    const { statelab: _, type, ...detail } = data;
    const message: FromFrame = data;
    if (message.type === "ready") this.#begin();
    if (message.type === "replay") this.#take(message.id)?.resolve(message.replay);
    else if (message.type !== "error") this.#emit(type, detail);
    else if (message.id === undefined) this.#emit("error", detail);
    else this.#take(message.id)?.reject(new Error(message.message));
  };

  /** Sends the frame all the changes that happened while it loaded. */
  #begin(): void {
    this.#ready = true;
    this.#failure = undefined;
    this.#box.querySelector("p")?.remove();
    this.#update();
    this.#tellOfSlide();
    for (const id of this.#waiters.keys()) this.#send({ type: "replay", id });
  }

  /** reveal.js tells its frames when their slide comes and goes, but cannot see this one. */
  #tellOfSlide(): void {
    if (!this.#ready || !this.closest(".reveal .slides section")) return;
    const isPresent = !this.closest(".reveal .slides section:not(.present)");
    this.#frame?.contentWindow?.postMessage(isPresent ? SLIDE_START : SLIDE_STOP, "*");
  }

  #fail(message: string): void {
    this.#failure = new Error(message);
    this.#rejectAll(this.#failure);
    if (this.#frame) this.#frame.style.height = "0";
    this.#box.querySelector("p")?.remove();
    const home = { href: new URL("index.html", site).href, target: "_blank" };
    this.#box.append(make("p", { role: "alert" }, `${message} `, make("a", home, "See the labs")));
    this.#emit("error", { message });
  }

  #take(id: Id | undefined): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    return waiter;
  }

  #rejectAll(error: Error): void {
    for (const id of this.#waiters.keys()) this.#take(id)?.reject(error);
  }

  #emit(type: string, detail: object): void {
    // An error that reached the window would be taken for a crash of the host's own script.
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: type !== "error" }));
  }
}

// Each pasted snippet loads this script, so it may run more than once.
if (!customElements.get("state-lab")) customElements.define("state-lab", StateLab);
