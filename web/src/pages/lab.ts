import "../styles/site.css";
import { mountEmbedButton } from "../embedding/button";
import { mountLab } from "../lab/mount";

const page = mountLab({ isEmbed: false });
mountEmbedButton(page);
page.address.start();
// A lesson needs no Python, so it has the processor to itself until it is on screen.
if (page.tabs.current === "learn") setTimeout(() => page.engine.start(), 500);
else page.engine.start();
