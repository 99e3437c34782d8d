/** CodeMirror, as a script of its own. A lab page loads it only when a code challenge is opened. */

import { createField } from "../code/codemirror";

Object.assign(document.currentScript as HTMLScriptElement, { data: createField });
