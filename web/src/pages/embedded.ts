/** embed/<lab>.html. The name embed.ts belongs to the script that host pages load. */

import "../styles/site.css";
import { holdUntilTouched } from "../embedding/cover";
import { followWhatIsSeen, reportHeight } from "../embedding/frame";
import { serveHost } from "../embedding/host";
import { mountLinks } from "../embedding/links";
import { followSlides } from "../embedding/slides";
import { mountLab } from "../lab/mount";
import "../embedding/frame.css";
import "../embedding/figure.css";

const page = mountLab({ isEmbed: true });
serveHost(page, holdUntilTouched(page));
mountLinks(page);
followWhatIsSeen(page.player.root);
page.address.start();
followSlides(() => (page.lesson.alone ?? page).player);
reportHeight();
