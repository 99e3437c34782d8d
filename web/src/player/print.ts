/** Paper cannot scroll, so a wide diagram is printed in rows, each with the lanes' labels. */

import { findAll, make } from "../ui/dom";

/**
 * This width is in the diagram's own units, 16 to the em. diagram.css fits both widths to the page.
 */
const WIDEST_UNCUT = 960;
const ROW_WIDTH = 800;

export function printInRows(player: HTMLElement): void {
  const remove = () => {
    for (const row of findAll(player, ".printed-row")) row.remove();
  };
  addEventListener("afterprint", remove);
  addEventListener("beforeprint", () => {
    remove();
    for (const lanes of findAll(player, ".lanes[data-follow]")) lanes.after(...rowsOf(lanes));
  });
}

/** The rows to print a diagram in. There are none if the diagram is legible in one piece. */
function rowsOf(lanes: HTMLElement): HTMLElement[] {
  const all = findAll<SVGSVGElement>(lanes, "svg");
  const [labels, ...pictures] = all;
  const whole = all.reduce((sum, svg) => sum + svg.viewBox.baseVal.width, 0);
  if (!labels || whole <= WIDEST_UNCUT) return [];
  const room = ROW_WIDTH - labels.viewBox.baseVal.width;
  const starts = [0];
  for (const { x, width } of findAll<SVGRectElement>(lanes, ".column rect")) {
    const left = x.baseVal.value;
    if (left + width.baseVal.value > Math.max(...starts) + room) starts.push(left);
  }
  return starts.map((start, row) => {
    const parts = pictures.flatMap((picture) => crop(picture, start, starts[row + 1] ?? Infinity));
    return make("div", { className: "lanes printed-row" }, labels.cloneNode(true), ...parts);
  });
}

/** A copy of what a picture has between two edges, if it has anything there. */
function crop(picture: SVGSVGElement, from: number, to: number): Node[] {
  const { x, width, height } = picture.viewBox.baseVal;
  const left = Math.max(from, x);
  const across = Math.min(to, x + width) - left;
  if (across < 1) return [];
  const copy = picture.cloneNode(true) as SVGSVGElement;
  copy.setAttribute("viewBox", `${left} 0 ${across} ${height}`);
  copy.setAttribute("width", `${across / 16}em`);
  return [copy];
}
