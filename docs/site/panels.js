// The live panels. Each is a form whose fields become the arguments of a compiled C++ program.
"use strict";

class Panel {
  #running = null;
  #command = null; // of the run that is under way
  #changed = false;

  constructor(form) {
    const part = (selector) => form.querySelector(selector);
    Object.assign(this, { form, area: part(".output"), status: part(".status"), errors: part(".errors") });
    Object.assign(this, { progress: part("progress"), stop: part(".stop"), first: part("[type=submit]") });
    this.program = this.newProgram();
    this.output = form.elements.arguments ? new Terminal(this.area) : new Views(this.area);
    this.model = part(".model") && new RealModel(this, part(".model"));

    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit(event.submitter ?? this.first).catch((error) => this.complain(error.message));
    };
    form.onkeydown = (event) => {
      if (event.key === "Enter" && event.target.matches("input") && part("[data-enter]")) {
        event.preventDefault();
        part("[data-enter]").click();
      }
    };
    form.oninput = (event) => {
      if (event.target.closest("[data-follows]") && (!this.model || this.model.isReady)) this.#follow();
    };
    form.onreset = (event) => this.#reset(event);
    this.stop.onclick = () => this.halt();
    form.querySelectorAll("fieldset[name] input").forEach(makeDraggable);
  }

  newProgram() {
    return new Program(this.form.dataset.program, JSON.parse(this.form.dataset.bundles));
  }

  complain(...messages) {
    this.errors.textContent = messages.map((message) => inPanelWords(this.form, message)).join("\n");
  }

  showProgress(share, doing) {
    Object.assign(this.progress, { value: share, hidden: share === 1 });
    this.status.textContent = doing;
  }

  /** Runs one task at a time. `task` returns what to say of how it ended. */
  start(task) {
    const run = async () => {
      this.form.setAttribute("aria-busy", true);
      this.stop.disabled = false;
      do {
        this.#changed = false;
        this.complain();
        this.status.textContent = await task().catch((error) => this.complain(error.message) ?? "");
      } while (this.#changed);
      if (document.activeElement === this.stop) this.first.focus();
      this.form.setAttribute("aria-busy", false);
      this.progress.hidden = this.stop.disabled = true;
      this.#running = this.#command = null;
    };
    this.#running ??= run();
  }

  async halt() {
    this.#changed = false;
    while (this.#running) {
      this.program.stop();
      this.model?.stop();
      await this.#running;
    }
  }

  #follow() {
    this.#changed = true;
    this.start(async () => this.#execute(readForm(this.form, this.first.value), true));
  }

  /** The fields are read first, so that a mistake in one does not end the run that is under way. */
  async #submit(button) {
    const job = readForm(this.form, button.value);
    await this.model?.require();
    const counter = this.form.elements[button.dataset.advances];
    if (counter) counter.value = Number(counter.value) + 1;
    if ("beside" in button.dataset && this.#running && this.#command !== job.command) return this.#executeBeside(job);
    await this.halt();
    this.#command = job.command;
    this.start(() => this.#execute(job, false));
  }

  async #execute({ command, words, inputs }, follows) {
    const { output, program } = this;
    const sent = this.form.querySelector("[data-clears]");
    const message = sent?.value;
    let ending = "Stopped.";
    const onLine = (line, stream) => {
      if (sent && stream === "out" && sent.value === message) sent.value = "";
      if (!output.line(line, stream)) {
        ending = "Stopped, because a page cannot show so much output.";
        program.stop();
      }
    };
    const onProgress = (share) => this.showProgress(share, share === 1 ? "Running…" : `Loading ${this.form.dataset.size}…`);
    output.begin(command, follows);
    const code = await program.run(words, { inputs, onProgress, onLine });
    output.end(program, code);
    if (output.messages?.length > 0) this.complain(...output.messages);
    if (code === null || code === 0) return code === 0 ? "Finished." : ending;
    return output.messages ? "" : `Ended with exit status ${code}.`;
  }

  /** In a second program, on the files that the first has written so far. */
  async #executeBeside({ command, words }) {
    const [program, output] = [this.newProgram(), new Views(this.area)];
    program.files = this.program.files;
    output.begin(command, false);
    const code = await program.run(words, { onLine: (line, stream) => output.line(line, stream) });
    program.stop();
    output.end(program, code);
    this.complain(...output.messages);
  }

  async #reset(event) {
    const { form, area } = this;
    const pasted = [...form.querySelectorAll("textarea")].some((text) => text.value !== text.defaultValue);
    const loss = form.querySelector("[data-loses]")?.dataset.loses;
    if (loss && (pasted || this.program.files.size > 0) && !confirm(`Reset throws away ${loss}. Go on?`)) {
      return event.preventDefault();
    }
    const follows = area.children.length > 0 && form.querySelector("[data-follows] input");
    await this.halt();
    this.program.stop();
    this.program.files.clear();
    area.replaceChildren();
    this.status.textContent = this.errors.textContent = "";
    if (follows) setTimeout(() => form.requestSubmit(this.first)); // once the fields have been reset
  }
}

for (const form of document.querySelectorAll("form.panel")) new Panel(form);
