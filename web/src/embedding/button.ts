/** The Embed button: a few choices, a live preview, and both snippets for the run on screen. */

import { FILE, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import { DEFAULT_RUN } from "../lab/run";
import { find, findAll, fromTemplate, make } from "../ui/dom";
import { copyWith } from "../ui/save";
import { tallestHeight } from "./measure";
import { post } from "./protocol";
import { addressOf, type Embed, elementSnippet, frameSnippet, PERMISSIONS } from "./snippets";
import "./dialog.css";

/** A plain frame's height where the preview cannot be measured. */
const USUAL_HEIGHT = 1000;

export function mountEmbedButton(page: LabPage): void {
  const button = find<HTMLButtonElement>(page.root, "[data-embed]");
  let embedder: Embedder | undefined;
  button.onclick = () => {
    embedder ??= new Embedder(page);
    embedder.open();
  };
  // A link cannot name a run that is shown as its file recorded it.
  page.state.changed.on(() => {
    const { run, options } = page.state.current;
    const comparesFile = page.state.tab === "compare" && options.baseline === FILE;
    button.disabled = run.file !== undefined || comparesFile || page.session.inputs.length > 0;
  });
}

class Embedder {
  private readonly dialog = fromTemplate<HTMLDialogElement>("embed-dialog");
  private readonly status = find(this.dialog, "[role=status]");
  private readonly fromHere = find<HTMLInputElement>(this.dialog, "[data-from-here] input");
  private preview?: HTMLIFrameElement;
  private height = USUAL_HEIGHT;
  private measuring = new AbortController();
  /** The id of the latest request to the preview. */
  private asked = 0;

  constructor(private readonly page: LabPage) {
    const { dialog } = this;
    document.body.append(dialog);
    dialog.onchange = () => this.change();
    dialog.onclose = () => {
      // The preview may hold a Python of its own.
      this.measuring.abort();
      this.preview?.remove();
      find(page.root, "[data-share]").focus({ preventScroll: true });
    };
    find(dialog, "[data-close]").onclick = () => dialog.close();
    find(dialog, "[data-local]").hidden = !/^(|localhost|127\.[\d.]+|\[::1\])$/.test(
      location.hostname,
    );
    for (const snippet of findAll(dialog, "[data-snippet]")) {
      const area = find<HTMLTextAreaElement>(snippet, "textarea");
      area.onfocus = () => area.select();
      copyWith(find(snippet, "button"), area, this.status);
    }
    addEventListener("message", ({ source, data }) => {
      if (source !== this.preview?.contentWindow) return;
      // A choice may have been made while the preview was loading.
      if (data?.type === "ready") this.change();
      else if (data?.id === this.asked) this.measure(this.preview);
    });
  }

  open(): void {
    this.page.player.pause();
    const { step } = this.page.state.current;
    this.fromHere.checked = false;
    find(this.dialog, "[data-from-here]").hidden = step === 0;
    find(this.dialog, "[data-from-here] span").textContent = `Start at step ${step}`;
    this.write(true);
    this.dialog.showModal();
    const src = addressOf(this.embed);
    this.preview = make("iframe", { src, title: "Preview", allow: PERMISSIONS });
    find(this.dialog, ".preview").replaceChildren(this.preview);
  }

  private get embed(): Embed {
    const { root, config, state } = this.page;
    const { run, step, options: shown } = state.current;
    const { challenge, experiment } = shown;
    const chosen = (name: string) =>
      findAll<HTMLInputElement>(this.dialog, `[name="ui.${name}"]:checked`)
        .map((input) => input.value)
        .join(",");
    const settings = chosen("settings");
    const free = settings && chosen("free");
    const all = {
      challenge,
      experiment,
      baseline: state.tab === "compare" ? shown.baseline : undefined,
      tab: state.tab === "run" ? undefined : shown.tab,
      settings,
      free,
      lesson: chosen("lesson"),
      theme: chosen("theme"),
    };
    const options = Object.entries(all).filter(([, value]) => value);
    return {
      site: location.href,
      lab: config.lab,
      title: find(root, "h1").textContent ?? config.lab,
      link: {
        // A challenge opens at its own start, not at the instructor's solution.
        run: challenge ? DEFAULT_RUN : run,
        step: this.fromHere.checked && !challenge ? step : 0,
        options: Object.fromEntries(options),
      },
    };
  }

  private change(): void {
    const frame = this.preview?.contentWindow;
    this.measuring.abort();
    if (frame) {
      post(frame, { type: "open", fragment: writeLink(this.embed.link) });
      // Asking for the replay lifts any cover, and is answered once the run is on screen.
      post(frame, { type: "replay", id: ++this.asked });
    }
    this.write(true);
  }

  private async measure(preview: HTMLIFrameElement): Promise<void> {
    this.measuring = new AbortController();
    const { signal } = this.measuring;
    this.height = await tallestHeight(preview, signal).catch(() => USUAL_HEIGHT);
    if (!signal.aborted) this.write(false);
  }

  private write(isMeasuring: boolean): void {
    const { embed } = this;
    const { settings, challenge } = embed.link.options;
    find(this.dialog, "[data-free]").hidden = !settings || challenge !== undefined;
    if (challenge) find(this.dialog, "[data-from-here]").hidden = true;
    const plain = find(this.dialog, "[data-snippet=frame]");
    plain.ariaBusy = String(isMeasuring);
    find<HTMLButtonElement>(plain, "button").disabled = isMeasuring;
    this.status.textContent = isMeasuring ? "Measuring the frame’s height…" : "";
    const snippets = { frame: frameSnippet(embed, this.height), element: elementSnippet(embed) };
    for (const [kind, text] of Object.entries(snippets)) {
      const area = find<HTMLTextAreaElement>(this.dialog, `[data-snippet=${kind}] textarea`);
      if (area.value !== text) area.value = text;
    }
  }
}
