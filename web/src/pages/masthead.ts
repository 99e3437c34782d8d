import { find } from "../ui/dom";
import { mountMenu } from "../ui/menu";

mountMenu(find(document, "[aria-controls=labs-menu]"), find(document, "#labs-menu"));
