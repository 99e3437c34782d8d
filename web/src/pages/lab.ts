import "../styles/site.css";
import { mountLab } from "../lab/page";

const page = mountLab({ isEmbed: false });
page.engine.start();
page.address.start();
