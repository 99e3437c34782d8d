/** Export, and the Share menu. */

import { find, findAll } from "../ui/dom";
import { Menu } from "../ui/menu";
import { warn } from "../ui/notices";
import { copy, save, showText } from "../ui/save";
import type { LabPage } from "./page";

export function mountShare({ root, config, session, player, address, engine }: LabPage): void {
  const share = find(root, "[data-share]");
  const menu = find(root, "#share");
  const link = find<HTMLInputElement>(menu, "input");
  const status = find(menu, "[role=status]");

  /** Such as `counter-last_write_wins-crash-false`, so that two exports are told apart. */
  const fileName = () => {
    const { params, schedule } = session.scene.run;
    const words = Object.entries(params).map(([name, value]) => {
      if (!/^[\w-]+$/.test(value)) return name;
      return value.length > 5 ? value : `${name}-${value}`;
    });
    const order = schedule.map((actor) => actor[0]).join("");
    return [config.lab, ...words, order].filter(Boolean).join("-").slice(0, 100);
  };

  find(root, "[data-export]").onclick = async () => {
    await session.settled();
    save(`${fileName()}.json`, session.scene.replay);
  };

  new Menu(share, menu).opened.on(async () => {
    status.textContent = "";
    await session.settled();
    link.value = address.url;
    const copied = (await copy(link)) ? "Link copied." : "Copy this link.";
    const opens = session.scene.recorded
      ? "It opens the lab. To share this run, share its file."
      : "It opens this run, at this step.";
    status.textContent = `${copied} ${opens}`;
  });
  link.onfocus = () => link.select();

  find(menu, "[data-text]").onclick = () => showText(`${fileName()}.json`, session.scene.replay);
  find(menu, "[data-print]").onclick = () => requestAnimationFrame(() => print());
  for (const button of findAll<HTMLButtonElement>(menu, "[data-format]")) {
    const { format, suffix } = button.dataset;
    session.loaded.on(() => {
      button.disabled = session.scene.recorded !== undefined;
    });
    button.onclick = async () => {
      const request = { lab: config.lab, ...session.scene.run, format, step: player.step };
      const name = `${fileName()}${suffix}`;
      await engine.ask<string>("export", request).then((text) => save(name, text), warn);
    };
  }
}
