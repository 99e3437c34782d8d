/** A run as bars on a time line, and the two controls that use one: the slider and the tiles. */

import type { SliderPosition, TimeBar, Variant } from "../generated";
import { sameRun } from "../lab/link";
import { find, findAll, make, setText } from "../ui/dom";
import { AT_REST, type Figure } from "./figure";
import "./time-line.css";

/** Returns the function that draws a run's bars. They follow the figure's step. */
function mountBars({ root, player }: Figure): (bars: TimeBar[]) => void {
  const tracks = findAll(root, ".track[data-actor]");
  let drawn: [TimeBar, HTMLElement][] = [];
  const showStep = () => {
    for (const [{ step, isCut }, element] of drawn) {
      element.classList.toggle("future", step > player.step);
      element.classList.toggle("now", step === player.step && !isCut);
    }
  };
  player.moved.on(showStep);
  new ResizeObserver(() => placeLabels(tracks)).observe(tracks[0] ?? root);
  return (bars) => {
    drawn = bars.map((bar) => [bar, barElement(bar)]);
    for (const track of tracks) {
      const own = drawn.filter(([{ actor }]) => actor === track.dataset.actor);
      // A dashed line runs behind an actor's bars, and shows wherever the actor has to wait.
      const waiting = spanning("waits", own[0]?.[0].start ?? 0, own.at(-1)?.[0].end ?? 0);
      track.replaceChildren(waiting, ...own.map(([, element]) => element));
    }
    showStep();
    placeLabels(tracks);
  };
}

/** The least space between two labels, in pixels. */
const LABEL_GAP = 4;

/** A label that is wider than its bar goes below it, to a place that no other label has. */
function placeLabels(tracks: HTMLElement[]): void {
  const labels = tracks.flatMap((track) => findAll(track, ".bar span"));
  for (const label of labels) {
    label.className = "";
    label.style.translate = "";
  }
  const barOf = (label: HTMLElement) => label.parentElement ?? label;
  const tooWide = labels.filter((label) => label.offsetWidth > barOf(label).clientWidth + 1);
  for (const label of tooWide) label.className = "below";
  // Everything is measured before anything moves, so that the page is not laid out for each label.
  const boxOf = (element: HTMLElement) => element.getBoundingClientRect();
  const rows = tracks.map((track) => ({
    row: boxOf(track),
    below: findAll(track, ".below")
      .map((label) => ({ label, box: boxOf(label), bar: boxOf(barOf(label)) }))
      // The label of a longer bar gets its place first.
      .sort((one, other) => Math.round(other.bar.width) - Math.round(one.bar.width)),
  }));
  for (const { row, below } of rows) {
    const taken: [number, number][] = [];
    for (const { label, box, bar } of below) {
      const span = box.width + LABEL_GAP;
      const beside = taken.flatMap(([from, to]) => [to, from - span]);
      const left = [Math.min(Math.max(box.left, row.left), row.right - box.width), ...beside]
        .filter((x) => x >= row.left && x <= row.right - box.width)
        .filter((x) => x <= bar.right && x + box.width >= bar.left)
        .find((x) => taken.every(([from, to]) => x >= to || x <= from - span));
      if (left === undefined) label.classList.add("crowded");
      else {
        taken.push([left, left + span]);
        label.style.translate = `${left - box.left}px`;
      }
    }
  }
}

function barElement({ label, start, end, isCut, isDragged }: TimeBar): HTMLElement {
  const element = spanning("bar", start, end);
  element.classList.toggle("cut", isCut);
  element.classList.toggle("dragged", isDragged);
  element.append(make("span", {}, label));
  return element;
}

function spanning(className: string, start: number, end: number): HTMLElement {
  const element = make("span", { className });
  element.style.setProperty("--start", String(start));
  element.style.setProperty("--end", String(end));
  return element;
}

export function mountSlider(figure: Figure): void {
  const { root, session } = figure;
  const drawBars = mountBars(figure);
  const rail = find(root, ".rail");
  const input = find<HTMLInputElement>(rail, "input");
  /** The positions that the reader has been to. Only those show their outcome on the rail. */
  const visited = new Map<Variant, Set<number>>();
  /** Where the slider was when it was last drawn. */
  let last = input.valueAsNumber;

  const positions = (variant = figure.variant): SliderPosition[] => variant?.positions ?? [];
  figure.runOf = (variant) => positions(variant)[input.valueAsNumber]?.run ?? variant.run;
  input.oninput = move;
  dragRow(find(root, ".track.dragged"));
  figure.indexed.on(show);
  session.loaded.on(show);

  function move(): void {
    // The newest choice of settings may still be on its way.
    const wanted = figure.variantOf(session.wanted.params);
    if (wanted) figure.open(figure.runOf(wanted), AT_REST);
  }

  /** The dragged actor's own bars are a second, larger handle. */
  function dragRow(row: HTMLElement): void {
    row.onpointerdown = (down) => {
      const [first, second] = positions();
      if (!first || !second || down.button !== 0 || input.closest("[inert]")) return;
      const [from, gap] = [input.valueAsNumber, (second.handle - first.handle) * row.offsetWidth];
      row.setPointerCapture(down.pointerId);
      row.onpointermove = ({ pageX }) => {
        const before = input.value;
        input.valueAsNumber = from + Math.round((pageX - down.pageX) / gap);
        if (input.value !== before) move();
      };
    };
    row.onlostpointercapture = () => {
      row.onpointermove = null;
      input.focus({ preventScroll: true });
    };
  }

  function show(): void {
    const { variant, index } = figure;
    const [all, here] = [positions(), input.valueAsNumber];
    const position = all[here];
    if (!variant || !position) return;
    const seen = visited.get(variant) ?? new Set();
    for (let n = Math.min(last, here); n <= Math.max(last, here); n++) seen.add(n);
    visited.set(variant, seen);
    last = here;

    const [start, end] = [all[0]?.handle ?? 0, all.at(-1)?.handle ?? 1];
    const half = (end - start) / (all.length - 1) / 2;
    const outcomes = all.flatMap(({ run, handle }, n) => {
      const className = `outcome ${index?.runs[run]?.severity}`;
      return seen.has(n) ? [spanning(className, handle - half, handle + half)] : [];
    });
    find(rail, ".outcomes").replaceChildren(...outcomes);
    const { style } = find(root, ".time-line");
    for (const [name, at] of Object.entries({ first: start, last: end, handle: position.handle })) {
      style.setProperty(`--${name}`, String(at));
    }
    rail.classList.add("ready");
    input.ariaValueText = position.spoken;
    setText(find(root, ".slider-label b"), position.text);
    drawBars(position.bars);
  }
}

/** The tiles are radio buttons, so they are one stop for Tab, and the arrows go through them. */
export function mountTiles(figure: Figure): void {
  const { root, session } = figure;
  const drawBars = mountBars(figure);
  const grid = find(root, ".tiles");
  // The tiles outlast a change of design, so that the reader sees the failing tiles turn into
  // passing ones.
  const tiles = Array.from({ length: Number(grid.dataset.tiles) }, (_, n) => {
    const input = make("input", { type: "radio", name: `${root.id}--tile`, disabled: true });
    // A click, unlike a change, also comes from the tile that is chosen already.
    input.onclick = () => figure.open(Number(input.value), "play");
    const sign = make("span", { ariaHidden: "true" });
    const label = make("label", { className: "tile unused" }, input, sign);
    label.style.setProperty("--place", String(n / Number(grid.dataset.tiles)));
    return { input, sign, label };
  });
  grid.append(...tiles.map(({ label }) => label));
  figure.indexed.on(show);
  session.loaded.on(show);

  function show(): void {
    const { variant, index, scene } = figure;
    if (!variant || !index) return;
    findAll(root, ".tallies").forEach((tallies, n) => {
      tallies.classList.toggle("spacer", index.variants[n] !== variant);
    });
    tiles.forEach(({ input, sign, label }, n) => {
      const tile = variant.tiles?.[n];
      const listed = tile && index.runs[tile.run];
      label.className = `tile ${listed?.severity ?? "unused"}`;
      input.disabled = !tile;
      input.checked = listed !== undefined && sameRun(listed.run, scene.run);
      if (!tile) return;
      input.value = String(tile.run);
      input.ariaLabel = tile.name;
      setText(sign, tile.sign);
      if (input.checked) drawBars(tile.bars);
    });
  }
}
