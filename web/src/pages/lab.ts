import "../styles/site.css";
import { mountEmbedButton } from "../embedding/button";
import { mountLab } from "../lab/mount";

const page = mountLab({ isEmbed: false });
mountEmbedButton(page);
page.engine.start();
page.address.start();
