// <asked-before for="title" src="faq.csv">: suggestions under an input, as someone types.

/** @import { Collection, Match, Model } from "../asked-before.d.ts" */
import { load } from "../client/browser.js";
import { describe } from "../failure.js";
import { linkTarget, Panel } from "./panel.js";
import { watchPresses } from "./press.js";
import STYLE from "./style.css";

/** No event tells of a value that a script sets, so the input is looked at this often while it has text. */
const LOOK_MILLISECONDS = 100;
/** How long a page has to make the input before its owner is told that there is none. */
const INPUT_MILLISECONDS = 2000;
/** No more of a text is searched for. */
const LONGEST_TEXT = 20_000;

/**
 * The elements on a page share their workers.
 *
 * @type {Map<string | null, Promise<Model>>}
 */
const models = new Map();

/** @param {string | null} name */
function sharedModel(name) {
  const model = models.get(name) ?? load({ model: name || undefined });
  models.set(name, model);
  model.catch(() => models.delete(name));
  return model;
}

/** On a server that renders pages there is no such class, and the element is never defined. */
const Base = globalThis.HTMLElement ?? Object;

class AskedBefore extends Base {
  static observedAttributes = ["src", "model", "columns"];

  #panel = new Panel();
  /** @type {Promise<Collection> | undefined} */
  #collection;
  #connection = new AbortController();
  #untilReleased = async () => {};
  #isSearching = false;
  #nextLook = 0;
  /**
   * The latest suggestions, also while Escape has put them away.
   *
   * @type {Match[]}
   */
  #matches = [];
  /**
   * What the site's owner has been told, so that nothing is said twice.
   *
   * @type {Set<string>}
   */
  #said = new Set();

  constructor() {
    super();
    const [root, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#panel.box, this.#panel.status);
    this.#panel.box.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    // On the root, so that it does not matter when the input is made or replaced.
    const listen = (/** @type {string} */ type, /** @type {(event: any) => void} */ react) => {
      const ifOurs = (/** @type {Event} */ event) => event.target === this.#input && react(event);
      this.getRootNode().addEventListener(type, ifOurs, { capture: true, signal });
    };
    listen("focusin", () => this.#collection ?? this.#update());
    listen("input", () => this.#update());
    listen("keydown", (event) => this.#moveFocus(event));
    this.#untilReleased = watchPresses(signal);
    if (!this.#input) setTimeout(() => signal.aborted || this.#checkInput(), INPUT_MILLISECONDS);
    if (this.#input?.matches(":focus")) this.#update();
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#forget();
  }

  attributeChangedCallback() {
    if (this.#forget()) this.#update();
  }

  get #input() {
    const root = /** @type {Document} */ (this.getRootNode());
    return /** @type {HTMLInputElement | null | undefined} */ (root.getElementById?.(this.getAttribute("for") ?? ""));
  }

  get #value() {
    return this.#input?.value ?? "";
  }

  get #source() {
    return this.getAttribute("src") ?? "";
  }

  #checkInput() {
    if (!this.#input && !this.#collection) this.#report(new Error(`no input has the id "${this.getAttribute("for") ?? ""}" that its for attribute names`));
  }

  #forget() {
    const old = this.#collection;
    this.#collection = undefined;
    old?.then((collection) => collection.close()).catch(() => {});
    clearTimeout(this.#nextLook);
    this.#matches = [];
    this.#draw([]);
    return old !== undefined;
  }

  async #open() {
    if (!this.#source) throw new Error("it needs a src attribute");
    const columns = this.getAttribute("columns")?.split(",");
    const collection = await (await sharedModel(this.getAttribute("model"))).collection(this.#source, { columns });
    for (const notice of collection.notices) console.info(`<asked-before>: ${notice}`);
    return collection;
  }

  /** One search at a time, and its answer is shown only if the text is still what it was. */
  async #update() {
    if (this.#isSearching) return;
    this.#isSearching = true;
    while (this.isConnected) {
      this.#collection ??= this.#open();
      const opening = this.#collection;
      try {
        const collection = await opening;
        const [text, top] = [this.#value, Number(this.getAttribute("top") ?? 3)];
        const matches = await collection.search(text.slice(0, LONGEST_TEXT), { top });
        await this.#untilReleased();
        if (opening !== this.#collection || text !== this.#value) continue;
        this.#show(matches);
        this.#follow(text);
      } catch (error) {
        if (opening !== this.#collection) continue;
        this.#fail(error);
      }
      break;
    }
    this.#isSearching = false;
  }

  /**
   * Searches again if a script clears, removes or replaces the input that holds `text`.
   *
   * @param {string} text
   */
  #follow(text) {
    clearTimeout(this.#nextLook);
    if (!text) return;
    this.#nextLook = window.setTimeout(() => (text === this.#value ? this.#follow(text) : this.#update()), LOOK_MILLISECONDS);
  }

  /**
   * The next focus tries again.
   *
   * @param {unknown} error
   */
  #fail(error) {
    this.#show([]);
    if (this.#input?.matches(":focus")) this.#input.addEventListener("blur", () => this.#forget(), { once: true });
    else this.#forget();
    this.#report(error);
  }

  /**
   * The form works without suggestions, so only the site's owner is told.
   *
   * @param {unknown} error
   */
  #report(error) {
    if (this.#sayOnce(console.error, describe(error))) this.dispatchEvent(new CustomEvent("asked-before-error", { detail: error, bubbles: true }));
  }

  /**
   * @param {(message: string) => void} log
   * @param {string} message
   */
  #sayOnce(log, message) {
    if (this.#said.has(message)) return false;
    this.#said.add(message);
    log(`<asked-before>: ${message}`);
    return true;
  }

  /** @param {Match[]} matches */
  #show(matches) {
    this.#matches = matches.filter(
      (match, place) => place === matches.findIndex(({ question, url }) => question === match.question && url === match.url),
    );
    if (matches.some((match) => !match.answer && !linkTarget(match, this.#source))) {
      this.#sayOnce(console.warn, "some suggestions have neither a link nor an answer. An index of a file needs --keep answer");
    }
    this.#present(this.#matches);
  }

  /** @param {Match[]} matches */
  #present(matches) {
    this.#draw(matches);
    this.dispatchEvent(new CustomEvent("asked-before-results", { detail: matches, bubbles: true }));
  }

  /** @param {Match[]} matches */
  #draw(matches) {
    this.#panel.show(matches, { source: this.#source, heading: this.getAttribute("heading"), target: this.getAttribute("target") });
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const input = this.#input;
    if (!input || !this.#matches.length || event.isComposing) return;
    // In a text area, Down belongs to the caret until it reaches the end.
    const canGoDown = event.target !== input || input.localName !== "textarea" || input.selectionStart === input.value.length;
    if (this.#panel.box.hidden) {
      if (event.key === "ArrowDown" && canGoDown) this.#present(this.#matches);
      return;
    }
    const stops = [input, ...this.#panel.stops];
    const place = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const next = { ArrowDown: canGoDown ? stops[place + 1] : undefined, ArrowUp: stops[place - 1], Escape: input }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (event.key === "Escape") this.#present([]);
  }
}

if (globalThis.customElements && !customElements.get("asked-before")) customElements.define("asked-before", AskedBefore);
