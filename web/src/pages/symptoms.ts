import "../styles/site.css";
import "../styles/symptoms.css";
import { followPreferences } from "../ui/preferences";

followPreferences();
