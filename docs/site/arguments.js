// From what the reader has put in a panel's form to a program's arguments.
"use strict";

/** Cuts a line into words, with a shell's quotes and backslashes. */
function splitWords(line) {
  const part = /(\s+)|'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)|([^\s'"\\]+)/sy;
  const words = [];
  let inWord = false;
  while (part.lastIndex < line.length) {
    const found = part.exec(line);
    if (!found) throw new Error("the arguments have a quote that is not closed, or end in a backslash");
    const [, space, single, double, escaped, plain] = found;
    if (!space) {
      const text = single ?? escaped ?? plain ?? double.replace(/\\(["\\])/g, "$1");
      words.push((inWord ? words.pop() : "") + text);
    }
    inWord = !space;
  }
  return words;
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
      for (const word of splitWords(value)) words.push(word);
    } else if (field.type === "fieldset") {
      const entries = (row) => [...row.querySelectorAll("input")].map((entry) => entry.value.trim().replace(",", ".") || "blank");
      words.push(name, [...field.querySelectorAll("tr")].map((row) => entries(row).join(" ")).join("; "));
    } else if (field.type === "checkbox") {
      if (field.checked) words.push(...(field.hasAttribute("value") ? [name, value] : [name]));
    } else if (dataset.file) {
      inputs.push([dataset.file, value]);
      words.push(name, dataset.file);
    } else {
      words.push(name, field.inputMode === "decimal" ? value.replace(",", ".") : value);
    }
  }
  return { words, inputs };
}
