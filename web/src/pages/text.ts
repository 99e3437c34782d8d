import "../styles/site.css";
import { followPreferences } from "../ui/preferences";

followPreferences();
