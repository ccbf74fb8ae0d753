// Turns the slides with the keys that a presenter's remote control sends.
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
