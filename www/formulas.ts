// Shrinks a displayed formula that is too wide for the panel, since MathML does not break lines.

/** Any smaller could not be read from the back, so the rest is scrolled to. */
const LEAST_SCALE = 0.6;

export function fitFormulas(words: HTMLElement): void {
  const fit = (): void => {
    for (const formula of words.querySelectorAll<MathMLElement>("math[display=block]")) {
      formula.style.removeProperty("--fit");
      if (formula.scrollWidth <= formula.clientWidth) continue;
      // Glyphs do not shrink quite in proportion, so a little is left to spare.
      const scale = (0.97 * formula.clientWidth) / formula.scrollWidth;
      formula.style.setProperty("--fit", String(Math.max(scale, LEAST_SCALE)));
    }
  };
  new MutationObserver(fit).observe(words, { childList: true });
  // Fitting changes the height, which an observer may not do in its own call.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(words);
}
