/** A SCORM package's first page. It holds the session while the site's pages change in its frame. */

import "../styles/site.css";
import "../scorm/launch.css";
import type { Launch } from "../generated";
import { Gradebook } from "../scorm/gradebook";
import { Lms } from "../scorm/lms";
import { find, readData, setText } from "../ui/dom";

const LONGEST_BOOKMARK = 255;

const { challenges, pages } = readData<Launch>("launch");
const root = new URL("..", location.href).href;
const frame = find<HTMLIFrameElement>(document, "iframe");
const lms = Lms.connect();
let bookmark = "index.html";
remember(lms?.get("cmi.core.lesson_location") ?? "");

const gradebook = new Gradebook(challenges, lms, () => {
  remember(frame.contentDocument?.URL.replace(root, "") ?? "");
  return bookmark;
});
window.statelabStorage = gradebook;

const retry = find(document, "[data-retry]");
retry.onclick = () => gradebook.save();
gradebook.changed.on(() => {
  const { standing, problem, status } = gradebook;
  setText(find(document, "[data-standing]"), standing);
  setText(find(document, "[data-problem]"), problem);
  setText(find(document, "[data-saved]"), problem ? "" : status === "saved" ? "Saved" : "Saving…");
  retry.hidden = status !== "failed";
});
// The pages get a storage event for another window's work, as they would outside a package.
gradebook.changedElsewhere.on((key) => {
  frame.contentWindow?.dispatchEvent(new StorageEvent("storage", { key }));
});
gradebook.changed.emit();
gradebook.save();

frame.src = root + bookmark;
frame.onload = () => {
  gradebook.saveSoon();
  frame.contentDocument?.addEventListener("click", openOtherSitesApart);
};
// A phone may end a hidden page without another event.
document.addEventListener("visibilitychange", () => document.hidden && gradebook.save());
addEventListener("online", () => gradebook.save());
addEventListener("pagehide", () => gradebook.finish());
// A session that has finished cannot go on.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

function remember(address: string): void {
  const [page = ""] = address.split("#");
  if (pages.includes(page)) bookmark = address.length > LONGEST_BOOKMARK ? page : address;
}

/** Most sites refuse to be shown in a frame. */
function openOtherSitesApart({ target }: Event): void {
  const link = (target as Element).closest<HTMLAnchorElement>("a[href]");
  if (link && !link.href.startsWith(root) && !link.download) link.target = "_blank";
}
