// The suggestions on the page: their headings, links and answers.

/** @import { Match } from "../asked-before.d.ts" */

/** @typedef {{ source: string, heading: string | null, target: string | null }} Settings */

/**
 * Text goes in as text, never as markup.
 *
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Leaves alone the children that stay, since moving one would take the focus from it.
 *
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

const isWebAddress = (/** @type {URL} */ url) => /^https?:$/.test(url.protocol);

/**
 * Only a web address becomes a link: `javascript:` would run.
 *
 * @param {Match} match
 * @param {string} source The collection's address, from which a relative one counts.
 */
export function linkTarget({ url }, source) {
  try {
    const base = new URL(source, document.baseURI);
    // A file that a bundler has put into its own address lies in no folder.
    const target = url ? new URL(url, isWebAddress(base) ? base : document.baseURI) : undefined;
    return target && isWebAddress(target) ? target.href : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Match} match
 * @param {Settings} settings
 */
function makeItem(match, { source, target }) {
  const [{ question, answer }, href] = [match, linkTarget(match, source)];
  const suggestion = href
    ? make("a", { part: "link", href, ...(target && { target }) }, question)
    : answer
      ? make("details", {}, make("summary", {}, question), make("p", { part: "answer" }, answer))
      : make("span", {}, question);
  return make("li", { dir: "auto" }, suggestion, make("p", { part: "passage" }));
}

export class Panel {
  box = make("section", { part: "panel", hidden: "" });
  status = make("p", { role: "status" });
  /** The duplicates, and the rest. */
  #parts = [0, 1].map(() => ({ heading: make("p", { part: "heading" }), list: make("ul", { part: "list" }) }));
  /**
   * By row. An item that is suggested again is kept, so that its answer stays open.
   *
   * @type {Map<number, HTMLElement>}
   */
  #items = new Map();

  /** What the arrow keys move between. */
  get stops() {
    return [.../** @type {NodeListOf<HTMLElement>} */ (this.box.querySelectorAll("a, summary"))];
  }

  /**
   * @param {Match[]} matches
   * @param {Settings} settings
   */
  show(matches, settings) {
    this.#items = new Map(matches.map((match) => [match.row, this.#items.get(match.row) ?? makeItem(match, settings)]));
    const item = (/** @type {Match} */ { row, verdict, passage }) => {
      const item = /** @type {HTMLElement} */ (this.#items.get(row));
      item.setAttribute("part", `item ${verdict}`);
      /** @type {Element} */ (item.lastElementChild).textContent = passage ?? "";
      return item;
    };
    const isFirst = (/** @type {Match} */ { verdict }) => verdict === "duplicate" || settings.heading !== null;
    const parts = [
      { ...this.#parts[0], title: settings.heading ?? "This may have been asked before", matches: matches.filter(isFirst) },
      { ...this.#parts[1], title: "Related questions", matches: matches.filter((match) => !isFirst(match)) },
    ].filter(({ matches }) => matches.length);

    setChildren(this.box, parts.flatMap(({ heading, list }) => [heading, list]));
    for (const { heading, list, title, matches } of parts) {
      heading.textContent = title;
      setChildren(list, matches.map(item));
    }
    this.box.hidden = matches.length === 0;
    const announcement = parts.map(({ title, matches }) => `${title}: ${matches.length}`).join(". ");
    if (this.status.textContent !== announcement) this.status.textContent = announcement;
  }
}
