"""A deck of slides for each chapter of Parts I to III, cut from the chapter's own page."""

import re
from collections.abc import Iterator
from html import escape, unescape
from string import Template

from project import Project, read, write
from site_pages import Page

LAST_CHAPTER = 18
MOST_LINES = 22  # of code on one slide
PIECE = re.compile(
    r"<h(?P<level>[23])[^>]*>(?P<heading>.*?)</h[23]>"
    r'|<a class="figure"[^>]*>(?P<image><img [^>]*?alt="(?P<alt>[^"]*)"[^>]*>)</a>'
    r'|(?P<equation><div class="equation">.*?</div>)'
    r'|<figure class="listing"><pre>(?P<code>.*?)</pre>(?P<caption>.*?)</figure>',
    re.DOTALL,
)


def slide(heading: str, body: str, tag: str = "h2") -> str:
    title = f"<{tag}>{heading}</{tag}>"
    return f'<section class="slide">{title}<div class="body">{body}</div></section>\n'


def lead_in(before: str) -> str:
    """The paragraph that ends just before an equation, cut to its last sentences if it is long."""
    before = before.rstrip()
    if not before.endswith("</p>") or before.endswith("</a></p>"):
        return ""
    sentences = re.split(
        r"(?<=[a-z][.?]) +(?=[A-Z])", before.rpartition("<p>")[2].replace("\n", " ")
    )
    text = sentences.pop()
    while sentences and len(sentences[-1] + text) < 260:
        text = f"{sentences.pop()} {text}"
    return f"<p>{text}"


def enlarged(lines: list[str]) -> str:
    """The code, as large as a slide has room for."""
    longest = max(len(unescape(re.sub("<[^>]*>", "", line))) for line in lines)
    size = min(1.6, 95 / longest, 20.5 / (len(lines) + 1))
    return f'<pre style="font-size: {size:.2f}em">' + "\n".join(lines).strip("\n") + "</pre>"


def slides_of(page: Page) -> Iterator[str]:
    lesson = re.split(r'<h2 id="[^"]*-common-mistakes">', page.body)[0]
    heading, done = "", 0
    for piece in PIECE.finditer(lesson):
        if piece["heading"]:
            heading = piece["heading"]
        elif piece["image"] and not heading:  # the map
            yield slide(f'<a href="{page.name}">{escape(page.title)}</a>', piece["image"], "h1")
        elif piece["image"]:
            yield slide(heading, f"{piece['image']}<p>{piece['alt']}</p>")
        elif piece["equation"]:
            yield slide(heading, lead_in(lesson[done : piece.start()]) + piece["equation"])
        else:
            lines = piece["code"].split("\n")
            count = -(-len(lines) // MOST_LINES)
            for part in range(count):
                shown = lines[len(lines) * part // count : len(lines) * (part + 1) // count]
                yield slide(heading, f"<figure>{enlarged(shown)}{piece['caption']}</figure>")
        done = piece.end()


def write_slides(project: Project, chapters: list[Page]) -> Page:
    """Returns the page that lists the decks."""
    frame, items = Template(read(project.root / "docs/site/slides.html")), ""
    for page in chapters[:LAST_CHAPTER]:
        slides, name = list(slides_of(page)), f"slides-{page.name}"
        write(
            project.site / name, frame.substitute(title=escape(page.title), slides="".join(slides))
        )
        items += f'<li><a href="{name}">{escape(page.title)}</a>, {len(slides)} slides'
    about = (
        "These are the figures, equations and listings of Parts I to III, a slide for each. The"
        " arrow keys turn them, and F fills the screen. Print a deck to get it as a PDF."
    )
    return Page("slides.html", "Slides", f"<h1>Slides</h1>\n<p>{about}</p>\n<ul>{items}</ul>")
