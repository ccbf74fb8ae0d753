"""A deck of slides for each chapter of Parts I to III, cut from the chapter's own page."""

import re
from collections.abc import Iterator
from html import escape, unescape
from string import Template

from project import Project, read, write
from site_pages import Page

LAST_CHAPTER = 18
MOST_LINES = 22  # of code on one slide
ROOM = 27  # the height of a slide's body, in its ems
TAG = re.compile(r"<(/?)(h[123]|p|pre|div|figure|form|ul|ol|li|blockquote|details)\b[^>]*>")
IMAGE = re.compile(r'<a class="figure"[^>]*>(<img [^>]*?alt="([^"]*)"[^>]*>)</a>')
LISTING = re.compile(r'<figure class="listing"><pre>(.*?)</pre>(.*?)</figure>', re.DOTALL)
EQUATION = '<div class="equation">'


def blocks_of(html: str) -> Iterator[str]:
    """The outermost elements. Each item of a list becomes a list of its own."""
    depth = first = 0
    for tag in TAG.finditer(html):
        first = tag.start() if depth == 0 else first
        depth += -1 if tag[1] else 1
        if depth == 0 and tag[2] in ("ul", "ol"):
            items = blocks_of(html[html.index(">", first) + 1 : tag.start()])
            for number, item in enumerate(items, start=1):
                yield f'<{tag[2]} start="{number}">{item}</{tag[2]}>'
        elif depth == 0:
            yield html[first : tag.end()]


def text_of(html: str) -> str:
    return unescape(re.sub("<[^>]*>", "", html))


def height(block: str) -> float:
    """An estimate, in ems. slides.js shrinks a slide for which it was too low."""
    if block.startswith(EQUATION):
        return 4.5 + 2 * block.count(r"\\")
    if block.startswith("<pre"):
        return 2 + 1.45 * (block.count("\n") + 1)
    return 1 + 2.5 * block.count("<tr>") if "<table" in block else 2 + len(text_of(block)) / 42


def slide(heading: str, body: str, tag: str = "h2") -> str:
    title = f"<{tag}>{heading}</{tag}>"
    return f'<section class="slide">{title}<div class="body">{body}</div></section>\n'


def steps_of(blocks: list[str]) -> list[list[str]]:
    """A step is a paragraph or an item, with the equations and tables under it."""
    steps: list[list[str]] = []
    for block in blocks:
        goes_on = not re.match(r"<(p>|[ou]l)", block) or text_of(block)[:1].islower()
        if steps and goes_on and sum(map(height, [*steps[-1], block])) < 1.2 * ROOM:
            steps[-1].append(block)
        else:
            steps.append([block])
    return steps


def prose_slides(heading: str, blocks: list[str], one_at_a_time: bool) -> Iterator[str]:
    """As many steps on a slide as fit. They may appear one at a time, under the earlier ones."""
    screens: list[list[list[str]]] = []
    for step in steps_of(blocks):
        if not screens or sum(height(b) for part in [*screens[-1], step] for b in part) > ROOM:
            screens.append([])
        screens[-1].append(step)
    for steps in screens:
        for shown in range(1 if one_at_a_time else len(steps), len(steps) + 1):
            parts = (
                f'<div class="{"step" if i < shown else "step to-come"}">{"".join(step)}</div>'
                for i, step in enumerate(steps)
            )
            yield slide(heading, "".join(parts))


def listing_slides(heading: str, code: str, caption: str) -> Iterator[str]:
    """The code, as large as a slide has room for."""
    lines = code.split("\n")
    count = -(-len(lines) // MOST_LINES)
    for part in range(count):
        shown = lines[len(lines) * part // count : len(lines) * (part + 1) // count]
        size = min(1.6, 91 / max(len(text_of(line)) for line in shown), 20.5 / (len(shown) + 1))
        text = "\n".join(shown).strip("\n")
        enlarged = f'<pre style="font-size: {size:.2f}em">{text}</pre>'
        yield slide(heading, f"<figure>{enlarged}{caption}</figure>")


def section_slides(heading: str, blocks: list[str], by_hand: bool) -> Iterator[str]:
    """A worked example is taken whole. So are equations, with the prose that explains them."""
    whole = by_hand or any(EQUATION in block for block in blocks)
    prose: list[str] = []
    for block in blocks:
        image, listing = IMAGE.search(block), LISTING.match(block)
        if image or listing:
            yield from prose_slides(heading, prose, by_hand)
            prose = []
        if image:
            yield slide(heading, f"{image[1]}<p>{image[2]}</p>")
        elif listing:
            yield from listing_slides(heading, listing[1], listing[2])
        elif whole:
            prose.append(block)
    yield from prose_slides(heading, prose, by_hand)


def slides_of(page: Page) -> Iterator[str]:
    lesson = re.split(r'<h2 id="[^"]*-common-mistakes">', page.body)[0]
    lesson = re.sub(r"<form\b.*?</form>", "", lesson, flags=re.DOTALL)
    opening, *parts = re.split(r"<h([23])[^>]*>(.*?)</h[23]>", lesson)
    for image in IMAGE.finditer(opening):  # the map
        yield slide(f'<a href="{page.name}">{escape(page.title)}</a>', image[1], "h1")
    by_hand = False
    for level, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        by_hand = heading == "By hand" if level == "2" else by_hand
        yield from section_slides(heading, list(blocks_of(body)), by_hand)


def write_slides(project: Project, chapters: list[Page]) -> Page:
    """Links each chapter to its deck, and returns the page that lists the decks."""
    frame, items = Template(read(project.root / "docs/site/slides.html")), ""
    for page in chapters[:LAST_CHAPTER]:
        slides, name = list(slides_of(page)), f"slides-{page.name}"
        write(
            project.site / name, frame.substitute(title=escape(page.title), slides="".join(slides))
        )
        items += f'<li><a href="{name}">{escape(page.title)}</a>, {len(slides)} slides'
        link = f'<p class="to-slides"><a href="{name}">Slides for this chapter</a></p>'
        page.body = page.body.replace("</h1>", f"</h1>\n{link}", 1)
    about = (
        "These are the figures, equations, worked examples and listings of Parts I to III. The"
        " arrow keys turn them, and F fills the screen. Print a deck to get it as a PDF."
    )
    return Page("slides.html", "Slides", f"<h1>Slides</h1>\n<p>{about}</p>\n<ul>{items}</ul>")
