// Draws the weights that to_html() puts in the page. Words reach the document only as text nodes,
// never as markup, so a sentence may hold anything.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("attention").textContent);

const kinds = {
  encoder: {
    name: "Encoder",
    queries: data.source,
    keys: data.source,
    about: "Encoder self-attention: each source token looks at the source.",
  },
  decoder: {
    name: "Decoder",
    queries: data.inputs,
    keys: data.inputs,
    writes: data.outputs,
    about: "Decoder self-attention: each position looks at itself and those before it. " +
      "A row “a → b” reads a and is about to write b.",
  },
  cross: {
    name: "Cross",
    queries: data.inputs,
    keys: data.source,
    writes: data.outputs,
    about: "Cross-attention: each decoder position looks at the source. " +
      "A row “a → b” reads a and is about to write b.",
  },
};

const present = Object.keys(kinds).filter((name) => data[name].length > 0);
const first = present.at(-1); // cross-attention, if the model has any

// A head of null means all heads. `query` and `key` are what the reader points at, or null.
const state = { kind: first, layer: data[first].length - 1, head: null, query: null, key: null };
let pinned = [null, null]; // the query and the key to come back to when the reader points away

const faintest = 0.02; // a line for a smaller weight could hardly be seen
const range = (count) => [...Array(count).keys()];
const kind = () => kinds[state.kind];
const layerMaps = () => data[state.kind][state.layer];
const shownHeads = () => (state.head === null ? range(layerMaps().length) : [state.head]);
const heat = (strength) => `rgb(var(--heat) / ${strength})`;
const plain = (token) => token.replace(/^▁(?=.)/, "");

function colour(head) {
  return `hsl(${215 + (360 * head) / layerMaps().length} 70% var(--lightness))`;
}

/** The chosen head's weight, or the mean of all heads. */
function weight(query, key) {
  const heads = shownHeads();
  return heads.reduce((sum, head) => sum + layerMaps()[head][query][key], 0) / heads.length;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A token without its word-boundary mark. One that continues a word gets a faint dot. */
function tokenLabel(token) {
  const continues = /^[\p{L}\p{N}]/u.test(token);
  const dot = element("span", { className: "faint" }, continues ? "·" : "");
  return element("span", {}, dot, element("bdi", {}, plain(token)));
}

function queryLabel(query) {
  const reads = tokenLabel(kind().queries[query]);
  if (!kind().writes) {
    return reads;
  }
  const before = element("span", { className: "faint" }, reads, " → ");
  return element("span", {}, before, tokenLabel(kind().writes[query]));
}

/** Makes `target` single out a query, a key or one of each: for a moment, or on a click for good. */
function pointsAt(target, query, key) {
  target.onmouseenter = target.onfocus = () => point(query, key);
  target.onmouseleave = target.onblur = () => point(...pinned);
  target.onclick = () => pin(query, key);
  return target;
}

function pin(query, key) {
  pinned = [query, key];
  point(query, key);
}

function point(query, key) {
  Object.assign(state, { query, key });
  drawLines();
  markWords();
  markMap();
  byId("readout").textContent = readout();
}

// The controls

function choice(id, label, setting, value) {
  const button = element("button", { id, type: "button" }, ...label);
  button.setAttribute("aria-pressed", state[setting] === value);
  if (setting === "head" && value !== null) {
    button.style.setProperty("--colour", colour(value));
  }
  button.addEventListener("click", () => {
    state[setting] = value;
    if (setting === "kind") {
      state.layer = Math.min(state.layer, data[value].length - 1);
      pinned = [null, null];
    }
    draw();
    byId(id).focus({ preventScroll: true }); // drawing has replaced the button
  });
  return button;
}

function drawControls() {
  byId("kinds").replaceChildren(
    ...present.map((name) => choice(`kind-${name}`, [kinds[name].name], "kind", name)));
  byId("layers").replaceChildren(
    ...data[state.kind].map((_, layer) => choice(`layer-${layer}`, [layer], "layer", layer)));
  byId("heads").replaceChildren(
    choice("head-all", ["All"], "head", null),
    ...layerMaps().map((_, head) => choice(`head-${head}`, [head], "head", head)));
  byId("about").textContent = kind().about;
}

// Lines between words

function drawWords() {
  const { queries, keys } = kind();
  const word = (label) => element("button", { type: "button", title: label.textContent }, label);
  byId("queries").replaceChildren(...queries.map((_, i) => pointsAt(word(queryLabel(i)), i, null)));
  byId("keys").replaceChildren(...keys.map((key, j) => pointsAt(word(tokenLabel(key)), null, j)));
  const rows = Math.max(queries.length, keys.length);
  byId("lines").setAttribute("viewBox", `0 0 1 ${rows}`);
  byId("lines").style.setProperty("--rows", rows);
}

function line(query, key, strength, stroke, shift = 0) {
  const made = document.createElementNS(byId("lines").namespaceURI, "line");
  const ends = { x1: 0, y1: query + 0.5 + shift, x2: 1, y2: key + 0.5 + shift };
  Object.entries(ends).forEach(([name, value]) => made.setAttribute(name, value));
  made.style.setProperty("--colour", stroke);
  made.style.opacity = Math.sqrt(strength);
  made.style.strokeWidth = 0.5 + 3 * strength;
  return made;
}

/** One line for each head, side by side so that none hides another. */
function headLines(query, key) {
  const heads = shownHeads();
  return heads.flatMap((head, place) => {
    const strength = layerMaps()[head][query][key];
    const shift = 0.7 * ((place + 0.5) / heads.length - 0.5);
    return strength < faintest ? [] : [line(query, key, strength, colour(head), shift)];
  });
}

/** With no word chosen there are too many lines to tell heads apart, so their mean is drawn. */
function meanLines(query, key) {
  const strength = weight(query, key);
  return strength < faintest ? [] : [line(query, key, strength, heat(1))];
}

function drawLines() {
  const queries = state.query === null ? range(kind().queries.length) : [state.query];
  const keys = state.query === null && state.key !== null ? [state.key] : range(kind().keys.length);
  const crowded = state.query === null && state.key === null && state.head === null;
  const between = crowded ? meanLines : headLines;
  byId("lines").replaceChildren(...queries.flatMap((i) => keys.flatMap((j) => between(i, j))));
}

function markWords() {
  const mark = (button, chosen, strength) => {
    button.classList.toggle("chosen", chosen);
    button.style.background = heat(0.5 * strength);
  };
  const { query, key } = state;
  [...byId("queries").children].forEach((button, i) =>
    mark(button, i === query, query === null && key !== null ? weight(i, key) : 0));
  [...byId("keys").children].forEach((button, j) =>
    mark(button, j === key, query === null ? 0 : weight(query, j)));
}

// Heat maps

function mapRow(query) {
  const cells = kind().keys.map((_, key) => {
    const cell = element("td", { title: weight(query, key).toFixed(2) });
    cell.style.background = heat(weight(query, key));
    return pointsAt(cell, query, key);
  });
  const label = pointsAt(element("th", { scope: "row" }, queryLabel(query)), query, null);
  return element("tr", {}, label, ...cells);
}

function drawMap() {
  const labels = kind().keys.map((key, j) =>
    pointsAt(element("th", { scope: "col" }, tokenLabel(key)), null, j));
  const top = element("tr", {}, element("th", {}), ...labels);
  byId("map").replaceChildren(top, ...range(kind().queries.length).map(mapRow));
  byId("map-title").textContent =
    state.head === null ? "Heat map: the mean of all heads" : `Heat map: head ${state.head}`;
}

function markMap() {
  const [top, ...rows] = byId("map").rows;
  rows.forEach((row, i) => row.classList.toggle("chosen", i === state.query));
  [...top.cells].slice(1).forEach((cell, j) => cell.classList.toggle("chosen", j === state.key));
}

/** A map at one pixel for each weight. The style sheet enlarges it. */
function thumbnail(map) {
  const canvas = element("canvas", { width: map[0].length, height: map.length });
  const context = canvas.getContext("2d");
  context.fillStyle = `rgb(${getComputedStyle(document.body).getPropertyValue("--heat")})`;
  map.forEach((row, query) => row.forEach((strength, key) => {
    context.globalAlpha = strength;
    context.fillRect(key, query, 1, 1);
  }));
  return canvas;
}

function drawThumbnails() {
  byId("thumbnails").replaceChildren(...layerMaps().map((map, head) =>
    choice(`thumbnail-${head}`, [thumbnail(map), `Head ${head}`], "head", head)));
}

// The numbers behind what is pointed at

function strongest(count, name, strength) {
  return range(count)
    .filter((index) => strength(index) >= 0.005)
    .sort((a, b) => strength(b) - strength(a))
    .slice(0, 3)
    .map((index) => `“${name(index)}” ${strength(index).toFixed(2)}`)
    .join(", ") || "nothing";
}

function readout() {
  const { query, key } = state;
  const queryName = (i) => queryLabel(i).textContent;
  const keyName = (j) => plain(kind().keys[j]);
  if (query !== null && key !== null) {
    return `“${queryName(query)}” gives “${keyName(key)}” ${weight(query, key).toFixed(4)}`;
  }
  if (query !== null) {
    const keys = strongest(kind().keys.length, keyName, (j) => weight(query, j));
    return `“${queryName(query)}” looks most at ${keys}`;
  }
  if (key !== null) {
    const queries = strongest(kind().queries.length, queryName, (i) => weight(i, key));
    return `“${keyName(key)}” is looked at most by ${queries}`;
  }
  return "Tap or click a word, or press Enter on it, to pin it.";
}

function draw() {
  drawControls();
  drawWords();
  drawMap();
  drawThumbnails();
  point(...pinned);
}

// A word stays pinned while the reader moves among the heads, to compare them on it.
document.addEventListener("click", (event) => {
  if (!event.target.closest("button, td, th, fieldset, #queries, #keys, #thumbnails")) {
    pin(null, null);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    pin(null, null);
  }
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawThumbnails);

document.title = `Attention: ${data.sentence}`;
byId("sentence").textContent = data.sentence;
byId("translation").textContent = data.translation;
draw();
