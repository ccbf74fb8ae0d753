// Full-text search with lunr. It and the book's text are loaded when the field is first used.
"use strict";

(() => {
  const form = document.getElementById("search");
  const field = form.elements.q;
  const results = document.getElementById("found");
  const between = /[^\p{L}\p{N}]+/u;
  const wordsOf = (text) => text.toLowerCase().split(between).filter(Boolean);
  const british = (word) => word.replace(/([iy])z(?=[aei])/, "$1s");
  const stem = (word) => lunr.stemmer(new lunr.Token(british(word))).toString();
  const stems = (text) => wordsOf(text).map(stem).join(" ");
  const counts = new Map(); // of each word of the book
  let allWords = null; // the same, in a form that finds misspellings
  let index = null;

  async function buildIndex() {
    await Promise.all([loadScript("lunr.js"), loadScript("sections.js")]);
    lunr.tokenizer.separator = between;
    const builder = new lunr.Builder();
    builder.pipeline.add((token) => token.update((word) => {
      counts.set(word, (counts.get(word) ?? 0) + 1);
      return stem(word);
    }));
    builder.field("subjects", { boost: 3, extractor: (section) => section.subjects.join(" ") });
    builder.field("title", { boost: 3 });
    builder.field("heading", { boost: 2 });
    builder.field("text");
    builder.field("code", { boost: 0.3 });
    for (const [id, section] of sections.entries()) {
      builder.add({ id, ...section });
      if (id % 50 === 0) await new Promise((resume) => setTimeout(resume)); // lets the reader type
    }
    allWords = lunr.TokenSet.fromArray([...counts.keys()].sort());
    return builder.build();
  }

  const commonest = (words) => words.sort((a, b) => counts.get(b) - counts.get(a))[0];

  /** The book's word for one of the reader's, who may have misspelt it, or not finished the last. */
  function corrected(typed, i, all) {
    const word = british(typed);
    const spelt = [word, typed].find((spelling) => counts.has(spelling));
    if (spelt) return spelt;
    const near = (edits) => (word.length > 3 * edits && word.length < 25 ? allWords.intersect(lunr.TokenSet.fromFuzzyString(word, edits)).toArray() : []);
    const longer = i === all.length - 1 ? [...counts.keys()].filter((known) => known.startsWith(word)) : [];
    return commonest(longer) ?? commonest(near(1)) ?? commonest(near(2)) ?? typed;
  }

  /**
   * The best section of each page that holds every word, or else some of them. First comes the section
   * that names them as its subject, and then the pages that keep coming back to them.
   */
  function ranked(built, words) {
    const holding = (presence) => built.query((query) => query.term(words.map(stem), { presence }));
    const all = holding(lunr.Query.presence.REQUIRED);
    const [phrase, subject] = [words.join(" "), words.map(stem).join(" ")];
    const pages = new Map();
    for (const { ref, score } of all.length > 0 ? all : holding(lunr.Query.presence.OPTIONAL)) {
      const section = sections[ref];
      const says = wordsOf(`${section.heading} ${section.text}`).join(" ").includes(phrase);
      const worth = score * section.weight * (says ? 3 : 1);
      const page = pages.get(section.title) ?? { total: 0, best: 0 };
      const explains = section.subjects.map(stems).includes(subject);
      page.total += explains ? 1e6 : worth;
      const isBest = explains && words.some((word) => stems(section.text).includes(stem(word)));
      const merit = isBest ? Infinity : worth * (says && !section.isAside ? 100 : 1);
      if (merit > page.best) Object.assign(page, { best: merit, section });
      pages.set(section.title, page);
    }
    return [...pages.values()].sort((a, b) => b.total - a.total).map((page) => page.section);
  }

  function excerpt(section, words) {
    const starts = words.map((word) => (word.startsWith(stem(word)) ? stem(word) : word));
    const [all, any] = ["[^\\s]*[ -]", "|"].map((joint) =>
      new RegExp(`(?<![\\p{L}\\p{N}])((?:${starts.join(joint)})\\p{L}*)`, "iu"));
    const text = any.test(section.text) || !any.test(section.code) ? section.text : section.code;
    const at = text.search(all) >= 0 ? text.search(all) : text.search(any);
    const first = at > 70 ? text.indexOf(" ", at - 70) + 1 : 0;
    const last = text.indexOf(" ", first + 190);
    const shown = `${first > 0 ? "… " : ""}${last < 0 ? text.slice(first) : `${text.slice(first, last)} …`}`;
    return shown.split(any).map((part, i) => (i % 2 === 1 ? element("mark", {}, part) : part));
  }

  function show(status, items = []) {
    results.querySelector("[role=status]").textContent = status;
    results.querySelector("ol").replaceChildren(...items);
  }

  async function search() {
    const asked = field.value;
    const words = wordsOf(asked.slice(0, 200));
    results.hidden = words.length === 0;
    show("Searching…");
    try {
      index ??= buildIndex();
      const built = await index;
      if (words.length === 0 || asked !== field.value) return;
      const spelt = words.map(corrected);
      const known = spelt.filter((word) => built.invertedIndex[stem(word)]);
      const whole = known.length > 0 ? known : spelt;
      const found = ranked(built, whole);
      const items = found.slice(0, 15).map((section) => element("li", {},
        element("a", { href: section.address }, [section.title, section.heading].filter(Boolean).join(" › ")),
        element("p", {}, ...excerpt(section, whole))));
      show(["No page matches.", "1 page"][found.length] ?? `${found.length} pages`, items);
    } catch (error) {
      index = null;
      show(`Search is not available: ${error.message}`);
    }
  }

  field.onfocus = field.oninput = search;
  form.onsubmit = async (event) => {
    event.preventDefault();
    await search();
    results.querySelector("a")?.click();
  };
  form.onkeydown = (event) => {
    const stops = [field, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Escape") {
      field.focus();
      field.value = "";
      results.hidden = true;
    }
  };
  document.addEventListener("click", (event) => {
    if (!form.contains(event.target) || event.target.closest("a")) results.hidden = true;
  });
  form.addEventListener("focusout", (event) => {
    if (event.relatedTarget && !form.contains(event.relatedTarget)) results.hidden = true;
  });
})();
