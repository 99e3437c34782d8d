import "../styles/site.css";
import { mountLab } from "../lab/mount";

const page = mountLab({ isEmbed: false });
page.engine.start();
page.address.start();
