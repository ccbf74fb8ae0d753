"""The text of every section, which docs/site/search.js indexes in the reader's browser."""

import json
import re
from collections.abc import Iterator
from html import unescape

from site_pages import Page

HEADING = re.compile(r'<h[123](?: id="([^"]*)")?>(.*?)</h[123]>')
CODE = re.compile(r"<pre>.*?</pre>", re.DOTALL)
UNSEARCHED = re.compile(
    r'<(form|figcaption)\b.*?</\1>|<p class="(?:where|to-slides)">.*?</p>'
    r'|<div class="equation">.*?</div>',
    re.DOTALL,
)
ASIDES = ("Sources", "What the tests pin down", "Exercises")  # which name a subject in passing
SYMBOLS = {
    "infty": "∞",
    "sqrt": "√",
    "times": "×",
    "cdot": "·",
    "top": "T",
    "sum": "Σ",
    "log": "log",
}
SYMBOLS |= {"alpha": "α", "beta": "β", "gamma": "γ", "varepsilon": "ε", "sigma": "σ", "mu": "μ"}


def plain_text(html: str) -> str:
    def without_commands(formula: re.Match[str]) -> str:
        tex = re.sub(r"\\([a-zA-Z]+|.)", lambda name: SYMBOLS.get(name[1], " "), formula[1])
        return re.sub("[{}]", "", tex)

    html = re.sub(r'<span class="maths">(.*?)</span>', without_commands, html, flags=re.DOTALL)
    html = re.sub(r"</?(a|span|code|em|strong)\b[^>]*>", "", UNSEARCHED.sub("", html))
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def sections_of(page: Page, weight: float) -> Iterator[dict[str, object]]:
    _, *parts = HEADING.split(page.body)
    subjects: list[str] = []
    for i in range(0, len(parts), 3):
        label, heading, body = parts[i : i + 3]
        subjects += page.subjects.get(label, [])
        if not plain_text(body) and i + 3 < len(parts):
            continue  # a heading that only opens the next one, which takes over its subjects
        yield {
            "address": f"{page.name}#{label}" if i > 0 else page.name,
            "title": page.title,
            "heading": plain_text(heading) if i > 0 else "",
            "text": plain_text(CODE.sub("", body)),
            "code": plain_text(" ".join(CODE.findall(body))),
            "subjects": subjects,
            "isAside": heading in ASIDES,
            "weight": weight * (0.1 if heading in ASIDES else 1),
        }
        subjects = []


def search_script(chapters: list[Page], others: list[Page], reference: list[Page]) -> str:
    """A chapter explains, and so counts for more than a page that only says what there is."""
    weighted = [(chapters, 1.0), (others, 0.4), (reference, 0.1)]
    sections = [s for pages, w in weighted for page in pages for s in sections_of(page, w)]
    return f"const sections = {json.dumps(sections, ensure_ascii=False)};\n"
