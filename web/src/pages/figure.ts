/** The one file that `statelab run --html` and the Share menu save. */

import "../styles/tokens.css";
import "../styles/patterns.css";
import "../styles/controls.css";
import { reportHeight } from "../embedding/frame";
import { followSlides } from "../embedding/slides";
import { reserveSpace } from "../figure/spacers";
import type { FigureScene } from "../generated";
import { Player } from "../player/player";
import { find, readData } from "../ui/dom";
import "../figure/file.css";

const scene = readData<FigureScene>("scene");
const root = find(document, "[data-figure]");
const player = new Player(find(root, ".player"));
document.title = find(document, "h1").textContent = scene.title ?? "";
player.moved.on(() => {
  root.dataset.step = String(player.step);
});
reserveSpace(player.root, scene.reserved);
player.show(scene);
followSlides(() => player);
reportHeight();
