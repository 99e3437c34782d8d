/** The HTML that an instructor pastes, as a page at the site's root writes it. */

import { type Link, writeLink } from "../lab/link";
import { PERMISSIONS } from "./protocol";

export interface Embed {
  lab: string;
  title: string;
  link: Link;
}

/** A figure has no background of its own to set it apart from the page. */
const EDGE: [string, string] = ["style", "outline:1px solid #8885;border-radius:10px"];

export function addressOf({ lab, link }: Embed): string {
  const url = new URL(`embed/${lab}.html`, location.href);
  url.hash = writeLink(link);
  return url.href;
}

export function frameSnippet(embed: Embed, height: number): string {
  return tag("iframe", [
    ["src", addressOf(embed)],
    ["title", embed.title],
    ["width", "100%"],
    ["height", String(height)],
    ["allow", PERMISSIONS],
    // Some course systems remove `allow`, and keep this.
    ["allowfullscreen", ""],
    ["loading", "lazy"],
    ["frameborder", "0"],
    ...((embed.link.options.view ?? embed.link.options.figure) ? [EDGE] : []),
  ]);
}

export function elementSnippet({ lab, link }: Embed): string {
  const script = tag("script", [["src", new URL("embed.js", location.href).href]]).replace(
    ">",
    " defer>",
  );
  const preset = new URLSearchParams(writeLink(link));
  return `${script}\n${tag("state-lab", [["lab", lab], ...preset])}`;
}

function tag(name: string, attributes: [string, string][]): string {
  const written = attributes.map(([key, value]) => ` ${key}="${escapeText(value)}"`);
  return `<${name}${written.join("")}></${name}>`;
}

/** Escapes HTML's special characters, and those that Markdown or a template engine would act on. */
function escapeText(text: string): string {
  const named: Record<string, string> = { "&": "&amp;", '"': "&quot;" };
  return text.replace(
    /[&"<>`*\\\n]|\{(?=[{%#])/g,
    (mark) => named[mark] ?? `&#${mark.charCodeAt(0)};`,
  );
}
