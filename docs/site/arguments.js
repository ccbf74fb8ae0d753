// From what the reader has put in a panel's form to a program's arguments.
"use strict";

/**
 * Cuts a line into words, with a shell's quotes, backslashes and comments. A phone's keyboard makes
 * quotes curly and two hyphens a long dash, so outside quotes those count as what was typed.
 */
function splitWords(line) {
  const part = /(\s+(?:#.*)?)|'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|[“”„]([^“”"]*)[“”"]|(?<!\S)[‘’‚](.*?)[‘’'](?!\S)|\\(.)|([^\s'"“”„\\]+)/sy;
  const words = [];
  let inWord = false;
  while (part.lastIndex < line.length) {
    const found = part.exec(line);
    if (!found) throw new Error("The arguments have a quote that is not closed, or end in a backslash.");
    const [, space, single, double, curly, curlySingle, escaped, plain] = found;
    if (!space) {
      const typed = inWord ? plain : plain?.replace(/^[—–]-?(?=[a-z])/, "--");
      const text = single ?? curly ?? curlySingle ?? escaped ?? typed ?? double.replace(/\\(["\\])/g, "$1");
      words.push((inWord ? words.pop() : "") + text);
    }
    inWord = !space;
  }
  return words;
}

/** A chapter's arguments, from a line that may be one of the book's whole commands. */
function chapterArguments(line, chapter) {
  if (line.includes("$(./run model")) throw new Error("This command downloads a published model, so it needs a laptop.");
  const command = /^\s*(?:\$\s+)?(?:(?:\.\/)?run\s+(\S+)\s*(\d*)|(?:\.\/)?build\/bin\/([a-z]+)(\d*))(?!\S)/.exec(line);
  const [whole = "", action, first, program, second] = command ?? [];
  if (action === "chapter" || program === "ch") {
    const number = Number(first ?? second);
    if (number !== chapter) throw new Error(`This panel runs chapter ${chapter}'s program. Paste that command into the panel of its own chapter.`);
    return splitWords(line.slice(whole.length));
  }
  if (/\.\/|build\//.test(whole)) throw new Error("This panel runs only the chapter's program. That command needs a laptop.");
  return splitWords(line);
}

const labelOf = (field) => `“${field.labels?.[0]?.textContent.replace(field.textContent, "").trim() ?? field.getAttribute("aria-label")}”`;

/** The text of a field that has bounds. A comma may stand for the decimal point. */
function numberIn(field) {
  const text = field.value.trim().replace(",", ".");
  const isWhole = field.inputMode === "numeric";
  const [least, most] = field.dataset.within.split(" ").map(Number);
  if (!(isWhole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i).test(text) || text < least || text > most) {
    throw new Error(`${labelOf(field)} must be a ${isWhole ? "whole " : ""}number from ${least} to ${most}.`);
  }
  return String(Number(text));
}

/** A program's message, with fields in place of flags, and without advice about flags that have none. */
function inPanelWords(form, message) {
  if (/out of memory|could not allocate|allocation failed/i.test(message)) {
    return "This device has too little free memory for that. Close other tabs and try again, or use a laptop.";
  }
  const flag = /(?<=^|\s)--[a-z-]+/g;
  const hasFields = (clause, i) => i === 0 || (clause.match(flag) ?? []).every((name) => form.elements[name]);
  const clauses = message.replace(" (see --help)", "").split("; ").filter(hasFields);
  return clauses.join("; ").replace(flag, (name) => (form.elements[name]?.form ? labelOf(form.elements[name]) : name));
}

/**
 * The arguments and the input files of one run. A field's name is its flag, and a field with
 * `data-for` belongs to that subcommand alone.
 */
function readForm(form, command) {
  const words = command ? [command] : [];
  const inputs = [];
  for (const field of form.elements) {
    const { name, value, dataset } = field;
    if (!name || (dataset.for ?? command) !== command) continue;
    if (name === "arguments") {
      for (const word of chapterArguments(value, Number(form.dataset.program.slice(2)))) words.push(word);
    } else if (field.type === "fieldset") {
      const entries = (row) => [...row.querySelectorAll("input")].map((entry) => entry.value.trim().replace(",", ".") || "blank");
      words.push(name, [...field.querySelectorAll("tr")].map((row) => entries(row).join(" ")).join("; "));
    } else if (field.type === "checkbox") {
      if (field.checked) words.push(...(field.hasAttribute("value") ? [name, value] : [name]));
    } else if (dataset.file) {
      inputs.push([dataset.file, value]);
      words.push(name, dataset.file);
    } else {
      words.push(name, dataset.within ? numberIn(field) : value);
    }
  }
  return { command, words, inputs };
}
