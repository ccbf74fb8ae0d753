// What a reader would see going wrong on the page that is open. site_trials.py calls these.
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const isShown = (element) => element.checkVisibility();
const start = (element) => element.textContent.trim().replace(/\s+/g, " ").slice(0, 60);

function* formulaProblems() {
  for (const formula of all(".maths")) {
    const tex = start(formula.querySelector("annotation") ?? formula);
    if (!formula.querySelector(".katex")) {
      yield `bad TeX: ${tex}`;
      continue;
    }
    const room = box(formula.closest(".equation, td, th, main, .slide"));
    const sticksOut = (part) => box(part).left < room.left - 1 || box(part).right > room.right + 1 ||
      box(part).width > innerWidth;
    if ([...formula.querySelectorAll(".base")].some(sticksOut)) yield `a formula is clipped: ${tex}`;
    const depth = (part) => part.textContent.split(/[([]/).length - part.textContent.split(/[)\]]/).length;
    if ([...formula.querySelectorAll(".base:not(:last-child)")].some((part) => depth(part) > 0)) yield `a formula can break inside brackets: ${tex}`;
    const size = parseFloat(getComputedStyle(formula.querySelector(".katex")).fontSize);
    if (size < 11) yield `a formula has shrunk to ${size.toFixed(1)} px; stack it: ${tex}`;
  }
}

/** WCAG 2's relative luminance. */
function luminance(colour) {
  const [r, g, b] = colour.map((c) => (c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function over(colour, behind) {
  const [r, g, b, opacity = 1] = colour.match(/[\d.]+/g).map(Number);
  return opacity === 1 ? [r, g, b] : behind().map((c, i) => opacity * [r, g, b][i] + (1 - opacity) * c);
}

function background(element) {
  if (!element) return [255, 255, 255];
  return over(getComputedStyle(element).backgroundColor, () => background(element.parentElement));
}

function* contrastProblems() {
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  for (const element of all("body *:not(.katex *, noscript)").filter(hasText)) {
    const behind = background(element);
    const [a, b] = [over(getComputedStyle(element).color, () => behind), behind].map(luminance);
    const contrast = (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05);
    if (contrast < 4.5) yield `${element.localName}.${element.className} has a contrast of ${contrast.toFixed(1)}`;
  }
}

function* frameProblems() {
  const [page, text] = [document.documentElement, document.querySelector("main")];
  if (page.scrollWidth > innerWidth + 1) yield "the page scrolls sideways";
  scrollTo(0, page.scrollHeight);
  if (box(text.lastElementChild).bottom > innerHeight + 1) yield "the window itself does not scroll";
  scrollTo(0, 0);
  const precedes = (stop) => text.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_PRECEDING;
  const stops = all("a[href], button, input").filter(precedes).filter(isShown);
  if (stops.length > 5) yield `the text is ${stops.length} tabs away`;
}

function* menuProblems() {
  const [button, menu] = ["open-menu", "menu"].map((id) => document.getElementById(id));
  button.click();
  if (!isShown(menu) || !menu.innerText.startsWith("Contents")) yield "the menu does not open on Contents";
  if (menu.querySelector("a").getAttribute("href") !== "introduction.html") yield "the book does not come first in the menu";
  const current = menu.querySelector("[aria-current]");
  if (current && (box(current).top < 0 || box(current).bottom > innerHeight)) yield "the menu does not show this page's entry";
  const titles = all("#menu > h3, #menu > ul > li > a").map(start);
  yield* titles.filter((title, i) => titles.indexOf(title) < i).map((title) => `the menu has "${title}" twice`);
  button.click();
}

function* figureProblems() {
  for (const image of all("main img")) {
    const name = image.getAttribute("src");
    if (image.naturalWidth === 0) yield `missing image ${name}`;
    image.click();
    const enlarged = document.querySelector("dialog[open] img");
    if (!enlarged || box(enlarged).width < 1.5 * box(image).width) yield `${name} does not grow when it is tapped`;
    enlarged?.click();
  }
}

function* textProblems() {
  const prose = document.querySelector("main").cloneNode(true);
  for (const part of prose.querySelectorAll("pre, code, .maths, textarea")) part.remove();
  const raw = prose.textContent.match(/.{0,30}(\\[a-zA-Z([]|\$|\*\*|`|\]\(\S*\)|\|-).{0,30}/);
  if (raw) yield `raw TeX or Markdown: ${raw[0]}`;
}

function* phoneProblems() {
  const refold = unfold();
  for (const check of [frameProblems, menuProblems, formulaProblems, figureProblems, textProblems]) yield* check();
  refold();
}

function* printProblems() {
  dispatchEvent(new Event("beforeprint"));
  if (all("body > header, nav, form").some(isShown)) yield "navigation or a panel is printed";
  if (all("details > :not(summary)").some((part) => !isShown(part))) yield "an answer is printed as an empty box";
  for (const block of all("main :is(pre, .scrolls)").filter(isShown)) {
    if (block.scrollWidth > block.clientWidth + 1) yield `cut at the edge of the paper: ${start(block)}`;
  }
  yield* formulaProblems();
  dispatchEvent(new Event("afterprint"));
}

function* slideProblems() {
  yield* formulaProblems();
  for (const [i, slide] of all(".slide .body").entries()) {
    const isOver = (part) => box(part).top < box(slide).top - 1 || box(part).bottom > box(slide).bottom + 1 ||
      part.scrollWidth > part.clientWidth + 1;
    if ([...slide.querySelectorAll(":scope > *, pre")].some(isOver)) yield `slide ${i + 1} overflows`;
  }
}
