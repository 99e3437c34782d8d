/** Data that the build keeps out of a page. It comes as a classic script, so file:// works too. */

import { make } from "./dom";

/** Only while the script first runs does the document say where it came from. */
export const assetsBase = (document.currentScript as HTMLScriptElement).src;

/** `name` is what `Site.add_data` gave. */
export function loadData<Data>(name: string): Promise<Data> {
  const script = make("script", { src: new URL(name, assetsBase).href });
  return new Promise<Data>((resolve, reject) => {
    const fail = () => reject(new Error(`${name} did not load. Check the connection, or reload.`));
    script.onload = () => ("data" in script ? resolve(script.data as Data) : fail());
    script.onerror = fail;
    document.head.append(script);
  }).finally(() => script.remove());
}
