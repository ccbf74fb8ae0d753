// Getting a real language model into a panel, and keeping it in the browser for the next visit.
"use strict";

/** One request to the browser's store, which holds a single model. */
function inStore(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("clearhead");
    opening.onupgradeneeded = () => opening.result.createObjectStore("models");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("models", "readwrite");
      const request = use(transaction.objectStore("models"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close(); // once the transaction has ended
    };
  });
}

/** A model comes as `{ address, names }` from a server, or as `{ files }`, a list of names and blobs. */
class RealModel {
  #rounder = null;
  #looked;

  constructor(panel, box) {
    Object.assign(this, { panel, box });
    const [download, folder, forget] = [".download", "[type=file]", ".forget"].map((part) => box.querySelector(part));
    download.onclick = () => {
      const { title, address, names } = download.dataset;
      this.#load(title, { address, names: names.split(" ") });
    };
    folder.onchange = () => {
      const files = [...folder.files].filter((file) => file.webkitRelativePath.split("/").length <= 2);
      const title = files[0]?.webkitRelativePath.split("/")[0] || "your model";
      if (folder.files.length > 0) this.#load(title, { files: files.map((file) => [file.name, file]) });
      folder.value = "";
    };
    forget.onclick = async () => {
      await panel.halt();
      this.#use(null);
      await inStore((store) => store.clear()).catch(() => {}); // then nothing was kept
    };
    this.#looked = inStore((store) => store.get("kept")).then((kept) => this.#use(kept), () => {});
  }

  get isReady() {
    return Boolean(this.panel.program.model);
  }

  async require() {
    await this.#looked;
    if (!this.isReady) throw new Error("Download the model first, or open a model's folder.");
  }

  stop() {
    this.#rounder?.stop();
  }

  #use(model) {
    this.panel.program.stop();
    this.panel.program.model = model;
    this.box.querySelector(".offer").hidden = Boolean(model);
    this.box.querySelector(".ready").hidden = !model;
    this.box.querySelector(".name").textContent = model?.title ?? "";
  }

  async #load(title, source) {
    await this.#looked;
    await this.panel.halt();
    this.panel.start(async () => {
      const files = await this.#rounded(source);
      if (!files) return "Stopped.";
      this.#use({ title, files });
      try {
        await inStore((store) => store.put({ title, files }, "kept"));
        this.#use(await inStore((store) => store.get("kept"))); // these blobs lie on the disk
      } catch {
        this.panel.complain("The browser's storage is full or switched off, so the model will not be kept. It works until you leave this page.");
      }
      return "The model is ready.";
    });
  }

  /** A program of its own does the rounding, so that all its memory is freed afterwards. */
  async #rounded(source) {
    const { panel } = this;
    const messages = [];
    const rounder = Object.assign(panel.newProgram(), { model: source });
    this.#rounder = rounder;
    const doing = source.address ? "Downloading and rounding" : "Rounding";
    const onArrival = (share) => panel.showProgress(share, share < 1 ? `${doing}: ${Math.floor(100 * share)}%` : "Saving…");
    onArrival(0);
    const status = await rounder.run(["keep"], { onArrival, onLine: (line) => messages.push(line) });
    rounder.stop();
    if (status) throw new Error(messages.join("\n").replaceAll("/model/", "").replace(/\/model\b/g, "the folder"));
    return status === null ? null : rounder.kept;
  }
}
