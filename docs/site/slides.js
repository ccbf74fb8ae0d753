// Fits the text to the slides, and turns them with the keys that a presenter's remote control sends.
"use strict";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const slides = [...document.querySelectorAll(".slide")];
    const shown = slides.findIndex((slide) => slide.getBoundingClientRect().bottom > innerHeight / 2);
    slides[shown + step]?.scrollIntoView({ block: "center" });
  } else if (event.key === "f") {
    document.documentElement.requestFullscreen();
  }
});

/** Shrinks the text of each slide that is too full. */
function fitSlides() {
  const isTooFull = (body) => [...body.querySelectorAll(".step")].reduce((sum, step) => sum + step.offsetHeight, 0) > body.clientHeight ||
    [...body.querySelectorAll(".step :is(pre, .scrolls)")].some((part) => part.scrollWidth > part.clientWidth);
  let full = [...document.querySelectorAll(".slide .body")];
  for (let fit = 0.95; fit > 0.6; fit -= 0.05) {
    full = full.filter(isTooFull);
    for (const body of full) body.style.setProperty("--fit", fit);
  }
}

window.formulasAreSet = window.formulasAreSet.then(fitSlides);
