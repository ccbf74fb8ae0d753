// The entries of X.
"use strict";

/** Lets the reader change a number by dragging it sideways, or with the arrow keys. */
function makeDraggable(entry) {
  const current = () => parseFloat(entry.value.replace(",", ".")) || 0;
  const set = (number) => {
    entry.value = Number(number.toFixed(4));
    entry.dispatchEvent(new Event("input", { bubbles: true }));
  };
  entry.onpointerdown = (down) => {
    const start = current();
    let dragging = false;
    entry.setPointerCapture(down.pointerId);
    entry.onpointermove = ({ clientX, clientY }) => {
      const [across, along] = [clientX - down.clientX, Math.abs(clientY - down.clientY)];
      if (!dragging && along > 8) entry.onpointermove = null; // the reader is scrolling
      else dragging ||= Math.abs(across) > 12 && Math.abs(across) > 3 * along;
      if (dragging) set(start + Math.trunc(across / 4) / 10);
    };
    entry.onpointercancel = () => { // the browser has taken the touch for scrolling after all
      entry.onpointermove = null;
      if (dragging) set(start);
    };
  };
  entry.onpointerup = () => {
    entry.onpointermove = null;
  };
  entry.ondragstart = (event) => event.preventDefault(); // of its text, if that is selected
  entry.onkeydown = (event) => {
    const step = { ArrowUp: 0.1, ArrowDown: -0.1 }[event.key];
    if (step) {
      event.preventDefault();
      set(current() + (event.shiftKey ? 10 * step : step));
    }
  };
}
