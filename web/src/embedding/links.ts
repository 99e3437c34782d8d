/** No link takes the frame away from its lab, or adds to the host's history. */

import { answersOption } from "../challenges/answer-importer";
import { writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import { closestTarget, elementAt, find, findAll } from "../ui/dom";
import { tell } from "../ui/notices";
import { showText } from "../ui/save";

const FRAME_ONLY = ["view", "settings", "free", "lesson", "code", "prediction", "figure"];
const unframed = Object.fromEntries(FRAME_ONLY.map((name) => [name, undefined]));

export function mountLinks(page: LabPage): void {
  const fullPage = new URL(find<HTMLAnchorElement>(document, "[data-full-page]").href);
  pointAtTheRun(page, fullPage);
  explainExpand(page.root);
  // A scene's links start from the site's root, and an embed is in a folder.
  page.player.moved.on(() => {
    for (const link of findAll<HTMLAnchorElement>(page.player.root, "a[href^=workbench]"))
      link.href = new URL(link.getAttribute("href") ?? "", fullPage).href;
  });

  // This listener runs first, since the page would otherwise open the run in place of the one that
  // is fixed.
  find(document, ".lesson").addEventListener("click", (click) => {
    const link = closestTarget<HTMLAnchorElement>(click, "a[href]");
    if (!link?.hash.includes("=")) return;
    link.target = document.documentElement.dataset.settings === "show" ? "" : "_blank";
  });
  // A figure that is shown alone has no lab beside it in which to open its run.
  page.lesson.mounted.on(({ root }) => {
    if (!root.closest(".lesson")) find<HTMLAnchorElement>(root, "[data-open]").target = "_blank";
  });
  // This listener runs last, for the links that nothing else has dealt with.
  addEventListener("click", (click) => {
    const link = closestTarget<HTMLAnchorElement>(click, "a[href]:not([download])");
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    const inPlace = click.defaultPrevented;
    click.preventDefault();
    const heading = link.getAttribute("href")?.startsWith("#") && elementAt(link.hash);
    // The frame may not be what scrolls, and only this reaches the window that does.
    if (inPlace && link.closest(".lesson")) page.root.scrollIntoView();
    else if (heading) heading.scrollIntoView();
    else if (!inPlace) openTab(link.href);
  });
}

/** A browser keeps a frame's storage apart from its page's, so the link takes the answers along. */
function pointAtTheRun({ address, state, progress }: LabPage, fullPage: URL): void {
  const update = () => {
    const { link } = address;
    const answers = parent === window ? undefined : answersOption(progress);
    fullPage.hash = writeLink({ ...link, options: { ...link.options, ...unframed, answers } });
    for (const anchor of findAll<HTMLAnchorElement>(document, "[data-full-page]")) {
      anchor.href = fullPage.href;
    }
  };
  state.changed.on(update);
  progress.changed.on(update);
}

/** Where fullscreen is blocked, Expand can fill only the frame. */
function explainExpand(root: HTMLElement): void {
  find(root, "[data-expand]").addEventListener("click", () => {
    if (document.fullscreenEnabled || !root.closest(".expanded")) return;
    const run = () => find(root, "[data-full-page]").click();
    tell("The lab cannot fill the screen from inside this page.", "Open a new tab", run);
  });
}

/** A sandbox may block new tabs silently. Only `open` reports that it was blocked. */
function openTab(url: string): void {
  const tab = open(url);
  if (!tab) showText("This page blocks new tabs. Copy the address into one.", url);
  else if (self.origin !== "null") tab.opener = null;
}
