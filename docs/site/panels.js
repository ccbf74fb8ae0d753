// The live panels. Each is a form whose fields become the arguments of a compiled C++ program.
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
    entry.onpointermove = ({ clientX }) => {
      const tenths = Math.trunc((clientX - down.clientX) / 4);
      dragging ||= Math.abs(tenths) > 1;
      if (dragging) set(start + tenths / 10);
    };
  };
  entry.onpointerup = entry.onpointercancel = () => {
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

function setUpPanel(form) {
  const [area, status, errors, progress, stop, first] =
    [".output", ".status", ".errors", "progress", ".stop", "[type=submit]"].map((part) => form.querySelector(part));
  const program = new Program(form.dataset.program, JSON.parse(form.dataset.bundles));
  const output = form.elements.arguments ? new Terminal(area) : new Views(area);
  let running = null;
  let changed = false;

  function onProgress(share) {
    Object.assign(progress, { value: share, hidden: share === 1 });
    status.textContent = share === 1 ? "Running…" : `Loading ${form.dataset.size}…`;
  }

  /** Returns what to say of how it ended. */
  async function execute(command, follows) {
    const { words, inputs } = readForm(form, command);
    let ending = "Stopped.";
    const onLine = (line, stream) => {
      if (!output.line(line, stream)) {
        ending = "Stopped, because a page cannot show so much output.";
        program.stop();
      }
    };
    output.begin(command, follows);
    const code = await program.run(words, { inputs, onProgress, onLine });
    output.end(program.files, code);
    errors.textContent = output.messages?.join("\n") ?? "";
    if (code === null || code === 0) return code === 0 ? "Finished." : ending;
    return output.messages ? "" : `Ended with exit status ${code}.`;
  }

  async function run(command, follows = false) {
    form.ariaBusy = true;
    stop.disabled = false;
    errors.textContent = "";
    do {
      changed = false;
      status.textContent = await execute(command, follows).catch((error) => {
        errors.textContent = `error: ${error.message}`;
        return "";
      });
    } while (changed);
    if (document.activeElement === stop) first.focus();
    form.ariaBusy = false;
    progress.hidden = stop.disabled = true;
    running = null;
  }

  async function halt() {
    changed = false;
    while (running) {
      program.stop();
      await running;
    }
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    await halt();
    running ??= run((event.submitter ?? first).value);
  };
  form.oninput = (event) => {
    if (event.target.closest("[data-follows]")) {
      changed = true;
      running ??= run(first.value, true);
    }
  };
  stop.onclick = halt;
  form.onreset = async () => {
    const follows = area.children.length > 0 && form.querySelector("[data-follows] input");
    await halt();
    program.stop();
    program.files.clear();
    area.replaceChildren();
    status.textContent = errors.textContent = "";
    if (follows) setTimeout(() => form.requestSubmit(first)); // once the fields have been reset
  };
  form.querySelectorAll("fieldset[name] input").forEach(makeDraggable);
}

document.querySelectorAll("form.panel").forEach(setUpPanel);
