// Showing what a program prints. Its text reaches the page only as text, and never as markup.
"use strict";

const svgImage = (svg, alt) =>
  element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });

/** A chapter program's output, as a terminal would show it, and then the files that it wrote. */
class Terminal {
  static limit = 500_000;
  #waiting = [];
  #length = 0;

  constructor(area) {
    this.area = area;
  }

  begin() {
    this.#length = 0;
    this.screen = element("pre", { tabIndex: 0, ariaLabel: "The program's output" });
    this.area.replaceChildren(this.screen);
  }

  /** Returns whether there is room for more. */
  line(line, stream) {
    const text = `${line.slice(0, Terminal.limit - this.#length)}\n`;
    this.#length += text.length;
    if (this.#waiting.length === 0) setTimeout(() => this.#flush(), 50);
    this.#waiting.push(stream === "err" ? element("span", { className: line.startsWith("error") ? "stderr error" : "stderr" }, text) : text);
    return this.#length < Terminal.limit;
  }

  end({ files, written }) {
    this.#flush();
    const error = this.screen.querySelector(".error")?.textContent ?? "";
    if (error) this.screen.scrollTop = this.screen.scrollHeight;
    if (/No such file|does not exist|there is no .* in /.test(error)) {
      this.area.append(element("p", {}, "A page cannot read the files on your disk, so this command needs a laptop."));
    }
    for (const name of written) {
      const bytes = files.get(name);
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      this.area.append(element("p", {}, "Written: ", element("a", { href, download: name }, name)));
      if (name.endsWith(".svg")) this.area.append(svgImage(new TextDecoder().decode(bytes), name));
    }
  }

  #flush() {
    for (const part of this.#waiting.splice(0)) this.screen.append(part);
  }
}

/** The lines of JSON that src/web/views.hpp describes. */
class Views {
  constructor(area) {
    this.area = area;
  }

  /** A run that follows each change is too quick for its old results to need marking. */
  begin(command, follows) {
    Object.assign(this, { command, fresh: new Set(), messages: [] });
    if (!follows) for (const box of this.#old()) box.classList.add("stale");
  }

  /** What the same subcommand showed before, and has not shown again. */
  #old() {
    return [...this.area.children].filter((box) => box.dataset.command === this.command && !this.fresh.has(box));
  }

  line(line, stream) {
    if (stream === "err") {
      this.messages.push(line.slice(0, 500));
      return true;
    }
    const view = JSON.parse(line);
    let box = [...this.area.children].find((child) => child.dataset.title === view.title);
    if (!box) {
      box = this.area.appendChild(element("section", {}, element("h4", {}, view.title), element("div")));
    }
    Object.assign(box.dataset, { title: view.title, command: this.command });
    box.classList.remove("stale");
    this.fresh.add(box);
    Views.#fill(box, view);
    return true;
  }

  /** After an error, the last results stay where they were, marked as old. */
  end(_program, status) {
    for (const box of this.#old()) {
      if (status === 0) box.remove();
      else box.classList.add("stale");
    }
  }

  static #fill(box, view) {
    const old = box.lastChild;
    if (view.flag && old.querySelector("input")) return; // which holds the reader's choices
    box.classList.toggle("wide", !view.svg && !view.shades && !view.flag);
    box.classList.toggle("choices", Boolean(view.flag));
    if (view.svg && old.tagName === "IMG") old.src = svgImage(view.svg).src;
    else if (view.svg) old.replaceWith(svgImage(view.svg, view.title));
    else if (view.html) old.replaceWith(element("iframe", { sandbox: "allow-scripts", title: view.title, srcdoc: view.html }));
    else if (view.table) old.replaceWith(element("div", { className: "scrolls" }, Views.#table(view)));
    else old.replaceWith(element("pre", { dir: "auto" }, view.text));
  }

  static #table({ table: [header, ...rows], shades, flag }) {
    const isNumeric = header.map((_, j) => rows.every((row) => /^-?([\d.]+|inf)$/.test(row[j])));
    const cell = (text, i, j) => {
      if (j === 0 && (shades || flag)) return element("th", { scope: "row" }, text);
      if (flag) {
        const box = element("input", { type: "checkbox", name: flag, value: text, ariaLabel: text });
        return element("td", { className: "choice" }, element("label", {}, box));
      }
      const made = element("td", { className: isNumeric[j] ? "number" : "" }, text);
      const shade = shades?.[i][j - 1];
      if (shade) made.style.background = `rgb(var(${shade < 0 ? "--below" : "--above"}) / ${0.45 * Math.min(Math.abs(shade), 1)})`;
      return made;
    };
    return element("table", {},
      element("tr", {}, ...header.map((text) => element("th", { scope: "col" }, text))),
      ...rows.map((row, i) => element("tr", {}, ...row.map((text, j) => cell(text, i, j)))));
  }
}
