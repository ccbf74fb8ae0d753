// What every page does: sets its formulas, opens the menu, enlarges figures and prints its answers.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Scripts are the one kind of file that a page can load from a folder as well as from a host. */
function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`cannot load ${src}`));
    document.head.append(element("script", { src, onload, onerror }));
  });
}

/** Opens the folded hints and answers, and returns a function that closes them again. */
function unfold() {
  const closed = document.querySelectorAll("main details:not([open])");
  for (const fold of closed) fold.open = true;
  return () => {
    for (const fold of closed) fold.open = false;
  };
}

/** Tells the style sheet the width, in ems, of each formula's widest part that cannot be broken. */
function measureFormulas() {
  const refold = unfold();
  const formulas = [...document.querySelectorAll(".equation > span")];
  const widths = formulas.map((formula) => {
    const parts = [...formula.querySelectorAll(".base")];
    const widest = Math.max(...parts.map((part) => part.getBoundingClientRect().width));
    return widest / parseFloat(getComputedStyle(formula).fontSize);
  });
  for (const [i, formula] of formulas.entries()) formula.style.setProperty("--ems", widths[i]);
  refold();
}

/** KaTeX may break a line after any plus sign. This joins the parts that lie within one bracket. */
function keepBracketsWhole(formula) {
  const count = (part, brackets) => part.textContent.match(brackets)?.length ?? 0;
  let open = null;
  for (const part of formula.querySelectorAll(".katex-html > .base")) {
    if (open) {
      open.append(...part.childNodes);
      part.remove();
    }
    const whole = open ?? part;
    open = count(whole, /[([]/g) > count(whole, /[)\]]/g) ? whole : null;
  }
}

async function setFormulas() {
  for (const formula of document.querySelectorAll(".maths")) {
    const displayMode = formula.parentElement.classList.contains("equation");
    try {
      formula.innerHTML = katex.renderToString(formula.textContent, { displayMode, strict: false });
      keepBracketsWhole(formula);
    } catch (error) {
      console.error(error.message); // and the reader sees the TeX
    }
  }
  measureFormulas(); // which also makes the browser ask for the fonts
  await document.fonts.ready;
  measureFormulas();
}

function enlarge(image) {
  const width = Math.max(image.naturalWidth, 1.6 * image.clientWidth);
  const dialog = element("dialog", { id: "enlarged", ariaLabel: image.alt },
    element("button", { type: "button" }, "Close"),
    element("img", { src: image.src, alt: image.alt, width }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

function setUpMenu(button, menu) {
  const current = menu.querySelector("[aria-current]");
  const bringIntoView = () => {
    const below = current?.getBoundingClientRect().top - menu.getBoundingClientRect().top;
    if (below < 0 || below > menu.clientHeight / 2) menu.scrollTop += below - 100;
  };
  const show = (open) => {
    button.ariaExpanded = document.body.classList.toggle("menu-open", open);
    bringIntoView(); // a hidden menu cannot be scrolled
    if (open) (current ?? menu.querySelector("a")).focus({ preventScroll: true });
  };
  button.onclick = () => show(button.ariaExpanded !== "true");
  menu.onclick = (event) => event.target.closest("a") && show(false);
  menu.onkeydown = (event) => {
    if (event.key === "Escape") {
      show(false);
      button.focus();
    }
  };
  bringIntoView();
}

document.addEventListener("click", (event) => {
  const figure = event.target.closest("a.figure");
  if (figure && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    enlarge(figure.querySelector("img"));
  }
});
addEventListener("beforeprint", () => addEventListener("afterprint", unfold(), { once: true }));
if (document.getElementById("menu")) {
  setUpMenu(document.getElementById("open-menu"), document.getElementById("menu"));
}
window.formulasAreSet = setFormulas();
