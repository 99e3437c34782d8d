/** How tall a plain frame must be. It cannot resize itself, so it needs its tallest state. */

/** A wider column is not always a shorter frame, since the diagram grows with it. */
const COLUMNS_PX = [700, 730, 760, 800, 850, 900, 950, 990, 1050, 1150, 1300];
/** Extra height for a sentence that takes another line, and for other fonts. */
const SPARE_PX = 40;
/** Extra height for a challenge's hint and result. */
const RESULT_PX = 160;

/** The preview is out of sight while it is tried at each width. */
export async function tallestHeight(
  frame: HTMLIFrameElement,
  signal: AbortSignal,
): Promise<number> {
  const page = frame.contentDocument;
  if (!page) throw new Error("A page that was opened from a file cannot look into its frames.");
  const pause = async () => {
    await new Promise(requestAnimationFrame);
    signal.throwIfAborted();
  };
  const busy = "#compare-panel[aria-busy=true], [data-section][data-state=busy]";
  while (page.querySelector(busy)) await pause();

  let tallest = 0;
  frame.style.opacity = "0";
  try {
    for (const width of COLUMNS_PX) {
      frame.style.width = `${width}px`;
      // The player fits its diagram in the frame after it has noticed the new width.
      for (let frames = 0; frames < 3; frames++) await pause();
      // The reader may open the settings, which a narrow column folds away.
      page.querySelector(".settings > details")?.setAttribute("open", "");
      tallest = Math.max(tallest, ...heightsThroughTheRun(page));
    }
  } finally {
    frame.style.width = frame.style.opacity = "";
  }
  // A figure keeps room for its longest sentence, so only other fonts can add to it.
  if (page.querySelector(".lab[data-figure], .one-figure"))
    return Math.ceil((tallest + SPARE_PX / 4) / 10) * 10;
  const spare = SPARE_PX + (page.querySelector(".challenging") ? RESULT_PX : 0);
  return Math.ceil((tallest + spare) / 20) * 20;
}

function heightsThroughTheRun(page: Document): number[] {
  const scrubbers = [...page.querySelectorAll<HTMLInputElement>(".scrubber")];
  const scrubber = scrubbers.find((one) => one.offsetParent !== null);
  if (!scrubber) return [page.body.offsetHeight];
  const last = Number(scrubber.max);
  return [0, last / 2, last - 1, last, scrubber.valueAsNumber].map((step) => {
    scrubber.valueAsNumber = Math.floor(step);
    scrubber.dispatchEvent(new Event("input"));
    return page.body.offsetHeight;
  });
}
