/** The Embed button: a few choices, a live preview, and both snippets for the run on screen. */

import { DEFAULT_RUN, FILE, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import { closestTarget, find, findAll, fromTemplate, make } from "../ui/dom";
import { copyWith } from "../ui/save";
import { tallestHeight } from "./measure";
import { PERMISSIONS, post } from "./protocol";
import { addressOf, type Embed, elementSnippet, frameSnippet } from "./snippets";
import "./dialog.css";

/** A plain frame's height where the preview cannot be measured. */
const USUAL_HEIGHT = 1000;
const USUAL_FIGURE_HEIGHT = 600;
const THIS_COMPUTER = /^(|localhost|127\.[\d.]+|\[::1\])$/;

/** Opens the dialog for the lab's run, or for a lesson's figure. `opener` gets the focus back. */
type Opener = (opener: HTMLElement, figure?: string) => void;

export function mountEmbedButton(page: LabPage): void {
  const button = find<HTMLButtonElement>(page.root, "[data-embed]");
  let open: Opener | undefined;
  button.onclick = () => {
    open ??= mountDialog(page);
    open(find(page.root, "[data-share]"));
  };
  document.addEventListener("click", (click) => {
    const opener = closestTarget(click, "[data-embed-figure]");
    if (!opener) return;
    open ??= mountDialog(page);
    open(opener, opener.closest(".figure")?.id);
  });
  // A link cannot name a run that is shown as its file recorded it.
  page.state.changed.on(() => {
    const { run, options, inputs = [] } = page.state.current;
    const comparesFile = page.state.tab === "compare" && options.baseline === FILE;
    button.disabled = run.file !== undefined || comparesFile || inputs.length > 0;
  });
}

function mountDialog({ root, config, state, player }: LabPage): Opener {
  const dialog = fromTemplate<HTMLDialogElement>("embed-dialog");
  const status = find(dialog, "[role=status]");
  const fromHere = find<HTMLInputElement>(dialog, "[data-from-here] input");
  let preview: HTMLIFrameElement | undefined;
  let height = USUAL_HEIGHT;
  let measuring = new AbortController();
  /** The id of the latest request to the preview. */
  let asked = 0;
  let opened: { opener?: HTMLElement; figure?: string } = {};

  document.body.append(dialog);
  dialog.onchange = change;
  dialog.onclose = () => {
    // The preview may hold a Python of its own.
    measuring.abort();
    preview?.remove();
    opened.opener?.focus({ preventScroll: true });
  };
  find(dialog, "[data-close]").onclick = () => dialog.close();
  find(dialog, "[data-local]").hidden = !THIS_COMPUTER.test(location.hostname);
  for (const snippet of findAll(dialog, "[data-snippet]")) {
    const area = find<HTMLTextAreaElement>(snippet, "textarea");
    area.onfocus = () => area.select();
    copyWith(find(snippet, "button"), area, status);
  }
  addEventListener("message", ({ source, data }) => {
    if (source !== preview?.contentWindow) return;
    // A choice may have been made while the preview was loading.
    if (data?.type === "ready") change();
    else if (data?.id === asked) measure(preview);
  });
  return open;

  function open(opener: HTMLElement, figure?: string): void {
    opened = { opener, figure };
    dialog.classList.toggle("of-figure", figure !== undefined);
    find(dialog, "h2").textContent = figure ? "Embed this figure" : "Embed this run";
    player.pause();
    const { step } = state.current;
    fromHere.checked = false;
    find(dialog, "[data-from-here]").hidden = step === 0;
    find(dialog, "[data-from-here] span").textContent = `Start at step ${step}`;
    write(true);
    dialog.showModal();
    const src = addressOf(chosenEmbed());
    preview = make("iframe", { src, title: "Preview", allow: PERMISSIONS });
    find(dialog, ".preview").replaceChildren(preview);
  }

  function chosenEmbed(): Embed {
    const { run, step, options: shown } = state.current;
    const { challenge, experiment } = shown;
    const chosen = (name: string) =>
      findAll<HTMLInputElement>(dialog, `[name="ui.${name}"]:checked`)
        .map((input) => input.value)
        .join(",");
    const view = state.tab === "run" ? chosen("view") : "";
    const settings = view ? "" : chosen("settings");
    const free = (view || settings) && chosen("free");
    const ofRun = {
      view,
      code: view && chosen("code"),
      prediction: view && chosen("prediction"),
      challenge,
      experiment,
      baseline: state.tab === "compare" ? shown.baseline : undefined,
      tab: state.tab === "run" ? undefined : shown.tab,
      settings,
      free,
      lesson: view ? "" : chosen("lesson"),
    };
    const { figure } = opened;
    const all = { ...(figure ? { figure } : ofRun), theme: chosen("theme") };
    const options = Object.entries(all).filter(([, value]) => value);
    return {
      lab: config.lab,
      title: find(root, "h1").textContent ?? config.lab,
      link: {
        // A challenge opens at its own start, not at the instructor's solution.
        run: challenge || figure ? DEFAULT_RUN : run,
        step: fromHere.checked && !challenge ? step : 0,
        options: Object.fromEntries(options),
      },
    };
  }

  function change(): void {
    const frame = preview?.contentWindow;
    measuring.abort();
    if (frame) {
      post(frame, { type: "open", fragment: writeLink(chosenEmbed().link) });
      // Asking for the replay lifts any cover, and is answered once the run is on screen.
      post(frame, { type: "replay", id: ++asked });
    }
    write(true);
  }

  async function measure(frame: HTMLIFrameElement): Promise<void> {
    measuring = new AbortController();
    const { signal } = measuring;
    const usual =
      chosenEmbed().link.options.view || opened.figure ? USUAL_FIGURE_HEIGHT : USUAL_HEIGHT;
    height = await tallestHeight(frame, signal).catch(() => usual);
    if (!signal.aborted) write(false);
  }

  function write(isMeasuring: boolean): void {
    const embed = chosenEmbed();
    const { view, settings, challenge } = embed.link.options;
    find(dialog, "[data-option=view]").hidden = state.tab !== "run";
    for (const group of findAll(dialog, "[data-option=settings], [data-option=lesson]")) {
      group.hidden = view !== undefined;
    }
    find(dialog, "[data-figure-parts]").hidden = view === undefined;
    find(dialog, "[data-free]").hidden = !(view || settings) || challenge !== undefined;
    if (challenge) find(dialog, "[data-from-here]").hidden = true;
    const plain = find(dialog, "[data-snippet=frame]");
    plain.ariaBusy = String(isMeasuring);
    find<HTMLButtonElement>(plain, "button").disabled = isMeasuring;
    status.textContent = isMeasuring ? "Measuring the frame’s height…" : "";
    const snippets = { frame: frameSnippet(embed, height), element: elementSnippet(embed) };
    for (const [kind, text] of Object.entries(snippets)) {
      const area = find<HTMLTextAreaElement>(dialog, `[data-snippet=${kind}] textarea`);
      if (area.value !== text) area.value = text;
    }
  }
}
