/** embed/<lab>.html. The name embed.ts belongs to the script that host pages load. */

import "../styles/site.css";
import { holdUntilTouched } from "../embedding/cover";
import { reportHeight } from "../embedding/height";
import { Host } from "../embedding/host";
import { mountLinks } from "../embedding/links";
import { Options } from "../embedding/options";
import { followWhatIsSeen } from "../embedding/seen";
import { mountLab } from "../lab/mount";
import "../embedding/frame.css";

const page = mountLab({ isEmbed: true });
const host = new Host(page, new Options(page), holdUntilTouched(page));
mountLinks(page);
followWhatIsSeen(page.player.root);
host.start();
reportHeight();
