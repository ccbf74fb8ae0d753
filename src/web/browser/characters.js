// The JavaScript half of characters.cpp and formats.cpp, which Emscripten links into each program.
addToLibrary({
  $generalCategories: `"Ll Lu Lo Zs Po Nd Cc Lt Lm Mn Mc Me Nl No Pc Pd Ps Pe Pi Pf Sm Sc Sk So Zl Zp Cf Cs Co Cn"
    .split(" ").map((name) => [name, new RegExp("\\\\p{" + name + "}", "u")])`,

  browser_category__deps: ["$generalCategories", "$stringToUTF8"],
  browser_category: (code, name) => {
    const character = String.fromCodePoint(code);
    stringToUTF8(generalCategories.find(([, pattern]) => pattern.test(character))[0], name, 3);
  },

  browser_lower_case: (code) => String.fromCodePoint(code).toLowerCase().codePointAt(0),
  browser_upper_case: (code) => String.fromCodePoint(code).toUpperCase().codePointAt(0),

  browser_normalise: (bytes, size, composed, result) => {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const text = decoder.decode(HEAPU8.subarray(bytes, bytes + size));
    const normal = new TextEncoder().encode(text.normalize(composed ? "NFC" : "NFD"));
    if (result) HEAPU8.set(normal, result);
    return normal.length;
  },

  $patterns: {},
  $patternAt__deps: ["$patterns", "$UTF8ToString"],
  $patternAt: (address) => {
    const source = UTF8ToString(address);
    patterns[source] ??= new RegExp(source.replaceAll("\\x{", "\\u{"), "gu"); // from PCRE2's spelling
    return patterns[source];
  },

  browser_compile__deps: ["$patternAt"],
  browser_compile: (pattern) => {
    try {
      return Boolean(patternAt(pattern));
    } catch {
      return false;
    }
  },

  browser_match__deps: ["$patternAt", "$lengthBytesUTF8"],
  browser_match: (pattern, bytes, size, ends) => {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(HEAPU8.subarray(bytes, bytes + size));
    const places = [...text.matchAll(patternAt(pattern))].flatMap((match) => [match.index, match.index + match[0].length]);
    let offset = 0;
    for (let i = 0; ends && i < places.length; ++i) {
      offset += lengthBytesUTF8(text.slice(places[i - 1] ?? 0, places[i]));
      HEAPU32[ends / 4 + i] = offset;
    }
    return places.length / 2;
  },
});
