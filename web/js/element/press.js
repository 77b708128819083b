// Holds back changes of layout during a click, which is lost if its button moves before it ends.

/** A touch becomes a click a moment after the finger is lifted. */
const CLICK_MILLISECONDS = 100;

/**
 * Gives a function that waits until no pointer is down.
 *
 * @param {AbortSignal} signal Ends the watching.
 */
export function watchPresses(signal) {
  let released = Promise.resolve();
  let release = () => {};
  const on = (/** @type {string} */ type, /** @type {(event: any) => void} */ react) =>
    addEventListener(type, react, { capture: true, passive: true, signal });

  on("pointerdown", ({ button }) => {
    if (button !== 0) return;
    const releaseEarlier = release;
    released = new Promise((resolve) => {
      release = () => resolve(releaseEarlier());
    });
  });
  // A menu that opens under the pointer swallows its release, so a key counts as one too.
  for (const type of ["pointerup", "pointercancel", "keydown", "input"]) on(type, () => setTimeout(release, CLICK_MILLISECONDS));
  signal.addEventListener("abort", () => release());
  return () => released;
}
