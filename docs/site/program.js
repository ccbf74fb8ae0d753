// A compiled program as a page sees it: loaded when it is first run, and stopped at any moment.
"use strict";

const pieces = new Map(); // each script in live/ puts its text here, under its own address

class Program {
  #worker = null;
  #abandon = () => {};
  files = new Map(); // those that it has written
  written = []; // the names of those that the last run wrote
  model = null; // where a real model's files come from, as real_model.js describes
  kept = []; // the files that `keep` has made of them

  /** `bundles` lists the scripts of the program itself, and then those of each set of data. */
  constructor(name, bundles) {
    Object.assign(this, { name, bundles });
  }

  /** Resolves to the exit status, or to null if the run was stopped. */
  run(words, { inputs = [], onProgress = () => {}, onArrival = () => {}, onLine }) {
    return new Promise((resolve, reject) => {
      let wanted = true;
      this.written = [];
      this.#abandon = () => {
        wanted = false;
        resolve(null);
      };
      const fail = (message) => {
        reject(new Error(message));
        this.stop();
      };
      const start = () => {
        if (!wanted) return;
        const message = { words: [this.name, ...words], files: inputs };
        if (this.#worker === null) {
          const source = new Blob([`(${programWorker})(${largeFiles})`], { type: "text/javascript" });
          this.#worker = new Worker(URL.createObjectURL(source));
          message.bundles = this.bundles.map((bundle) => bundle.map((src) => pieces.get(src)));
          message.files = [...this.files, ...inputs];
          message.model = this.model;
        }
        this.#worker.onerror = (event) => fail(`the program has crashed: ${event.message}`);
        this.#worker.onmessage = ({ data }) => {
          if (!wanted) return;
          if (data.kept) this.kept = data.kept;
          if (data.files) Object.assign(this, { files: new Map(data.files), written: data.written });
          else if (data.stream) onLine(data.line, data.stream);
          else if (data.arrived) onArrival(data.arrived);
          else if (data.crash) fail(data.crash);
          else resolve(data.status);
        };
        this.#worker.postMessage(message);
      };
      this.#load((share) => wanted && onProgress(share)).then(start).catch((error) => fail(error.message));
    });
  }

  stop() {
    this.#abandon();
    this.#worker?.terminate();
    this.#worker = null;
  }

  async #load(onProgress) {
    const all = this.bundles.flat();
    const report = () => onProgress(all.filter((src) => pieces.has(src)).length / all.length);
    report();
    await Promise.all(all.filter((src) => !pieces.has(src)).map((src) => loadScript(src).then(report)));
  }
}
