// <asked-before for="title" src="faq.csv">: suggestions under an input, as someone types.

/** @import { Collection, Match, Model } from "./asked-before.d.ts" */
import { load } from "./client.js";

const STYLE = `
  :host { display: block; }
  :host([hidden]), [hidden] { display: none; }
  section {
    margin: 0.5em 0;
    padding: 0.6em 0.9em;
    border: var(--asked-before-border, 1px solid #8886);
    border-radius: var(--asked-before-radius, 0.5em);
    background: var(--asked-before-background, transparent);
    overflow-wrap: anywhere;
  }
  p, ul { margin: 0; padding: 0; }
  li { margin-top: 0.35em; list-style: none; }
  #heading { font-size: 0.875em; font-weight: 600; }
  a { color: var(--asked-before-link, inherit); }
  summary { cursor: pointer; }
  details p { margin: 0.25em 0 0 1em; white-space: pre-line; }
  [role=status] { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;

/**
 * The elements on a page share their workers.
 *
 * @type {Map<string | null, Promise<Model>>}
 */
const models = new Map();

/** @param {string | null} address */
function sharedModel(address) {
  const model = models.get(address) ?? load({ model: address ?? undefined });
  models.set(address, model);
  model.catch(() => models.delete(address));
  return model;
}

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
 * Only a web address becomes a link: `javascript:` would run.
 *
 * @param {string | undefined} url
 * @param {URL} base
 */
function linkTarget(url, base) {
  const target = url && URL.canParse(url, base) ? new URL(url, base) : undefined;
  return target && /^https?:$/.test(target.protocol) ? target.href : undefined;
}

/** On a server that renders pages there is no such class, and the element is never defined. */
const Base = globalThis.HTMLElement ?? Object;

class AskedBefore extends Base {
  static observedAttributes = ["src", "model", "columns"];

  #heading = make("p", { id: "heading", part: "heading" });
  #list = make("ul", { part: "list" });
  #panel = make("section", { part: "panel", hidden: "" }, this.#heading, this.#list);
  #status = make("p", { role: "status" });
  /** @type {Promise<Collection> | undefined} */
  #collection;
  #listening = new AbortController();
  #searching = false;

  constructor() {
    super();
    const [root, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#panel, this.#status);
    this.#panel.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  connectedCallback() {
    // On the root, so that it does not matter when the input is made or replaced.
    this.#listening = new AbortController();
    const listen = (/** @type {string} */ type, /** @type {(event: any) => void} */ react) => {
      const ifOurs = (/** @type {Event} */ event) => event.target === this.#input && react(event);
      this.getRootNode().addEventListener(type, ifOurs, { capture: true, signal: this.#listening.signal });
    };
    listen("focusin", () => this.#collection ?? this.#update());
    listen("input", () => this.#update());
    listen("keydown", (event) => this.#moveFocus(event));
    const clearIfOurs = (/** @type {Event} */ event) => event.target === this.#input?.form && this.#show([]);
    this.getRootNode().addEventListener("reset", clearIfOurs, { signal: this.#listening.signal });
    if (this.#input?.matches(":focus")) this.#update();
  }

  disconnectedCallback() {
    this.#listening.abort();
    this.#forget();
  }

  attributeChangedCallback() {
    if (this.#forget()) this.#update();
  }

  get #input() {
    const root = /** @type {Document} */ (this.getRootNode());
    return /** @type {HTMLInputElement | null | undefined} */ (root.getElementById?.(this.getAttribute("for") ?? ""));
  }

  get #source() {
    return new URL(this.getAttribute("src") ?? "", document.baseURI);
  }

  #forget() {
    const old = this.#collection;
    this.#collection = undefined;
    old?.then((collection) => collection.close()).catch(() => {});
    return old !== undefined;
  }

  async #open() {
    if (!this.getAttribute("src")) throw new Error("it needs a src attribute");
    const columns = this.getAttribute("columns")?.split(",");
    const collection = await (await sharedModel(this.getAttribute("model"))).collection(this.#source, { columns });
    for (const notice of collection.notices) console.info(`<asked-before>: ${notice}`);
    return collection;
  }

  /** One search at a time, and its answer is shown only if the text is still what it was. */
  async #update() {
    if (this.#searching) return;
    this.#searching = true;
    try {
      while (this.isConnected) {
        this.#collection ??= this.#open();
        const opening = this.#collection;
        const collection = await opening;
        const text = this.#input?.value ?? "";
        const top = Number(this.getAttribute("top") ?? 3);
        const matches = opening === this.#collection ? await collection.search(text.slice(0, 20_000), { top }) : [];
        if (opening === this.#collection && text === (this.#input?.value ?? "")) return this.#show(matches);
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#searching = false;
    }
  }

  /**
   * The form works without suggestions, so only the site's owner is told. The next focus tries again.
   *
   * @param {unknown} error
   */
  #fail(error) {
    this.#show([]);
    if (this.#input?.matches(":focus")) this.#input.addEventListener("blur", () => this.#forget(), { once: true });
    else this.#forget();
    console.error(`<asked-before>: ${error instanceof Error ? error.message : error}`);
    this.dispatchEvent(new CustomEvent("asked-before-error", { detail: error, bubbles: true }));
  }

  /** @param {Match[]} matches */
  #show(matches) {
    const rows = matches.filter(
      (match, place) => place === matches.findIndex(({ question, url }) => question === match.question && url === match.url),
    );
    const isDuplicate = rows.some(({ verdict }) => verdict === "duplicate");
    const heading = this.getAttribute("heading") ?? (isDuplicate ? "This may have been asked before" : "Related questions");
    this.#heading.textContent = heading;
    this.#list.replaceChildren(...rows.map((match) => make("li", { part: `item ${match.verdict}` }, this.#suggestion(match))));
    this.#panel.hidden = rows.length === 0;
    const announcement = rows.length ? `${heading}: ${rows.length}` : "";
    if (this.#status.textContent !== announcement) this.#status.textContent = announcement;
    this.dispatchEvent(new CustomEvent("asked-before-results", { detail: rows, bubbles: true }));
  }

  /** @param {Match} match */
  #suggestion({ question, url, fields }) {
    const [href, target] = [linkTarget(url, this.#source), this.getAttribute("target")];
    if (href) return make("a", { part: "link", href, ...(target && { target }) }, question);
    const answer = Object.entries(fields).find(([name]) => name.toLowerCase() === "answer")?.[1];
    return answer ? make("details", {}, make("summary", {}, question), make("p", { part: "answer" }, answer)) : question;
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const input = this.#input;
    if (!input || this.#panel.hidden || event.isComposing) return;
    const stops = [input, .../** @type {NodeListOf<HTMLElement>} */ (this.#list.querySelectorAll("a, summary"))];
    const place = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    // In a text area, Down belongs to the caret until it reaches the end.
    const canLeave = place > 0 || input.localName !== "textarea" || input.selectionStart === input.value.length;
    const next = { ArrowDown: canLeave ? stops[place + 1] : undefined, ArrowUp: stops[place - 1], Escape: input }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (event.key === "Escape") this.#show([]);
  }
}

if (globalThis.customElements && !customElements.get("asked-before")) customElements.define("asked-before", AskedBefore);
