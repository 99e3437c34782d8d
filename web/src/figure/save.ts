/** Saves a figure as one page that plays offline. */

import type { FigureScene } from "../generated";
import { loadData } from "../ui/assets";
import { save } from "../ui/save";

/** `page` is the asset that holds the file's text before the scene, and after it. */
export async function saveFigure(name: string, figure: FigureScene, page: string): Promise<void> {
  const around = await loadData<string[]>(page);
  save(`${name}.html`, around.join(JSON.stringify(figure).replaceAll("<", "\\u003c")));
}
