import "../styles/site.css";
import "../styles/home.css";
import "../player/diagram.css";
import "../player/things.css";
import { showProgress } from "../challenges/home";
import { followPreferences } from "../ui/preferences";

followPreferences();
showProgress();
