"""What stands round every page: the bar, the contents, and the way to the next page."""

from collections import defaultdict
from html import escape
from string import Template

from project import INTERLUDES, Project, chapter_number, read, write
from site_pages import Page, page_id

# Each part of the book, by its first chapter.
PARTS = {
    1: "Part I. The forward pass",
    11: "Part II. Learning",
    15: "Part III. Translation",
    19: "Part IV. Experiments",
    26: "Part V. Speed",
    28: "Part VI. Today's models",
    35: "Part VII. From a model to an assistant",
    39: "Part VIII. Larger models on a laptop",
}
MATHS = '<link rel="stylesheet" href="katex.min.css">\n<script defer src="katex.min.js"></script>\n'
PANELS = '<link rel="stylesheet" href="panels.css">\n' + "".join(
    f'<script defer src="{name}.js"></script>\n'
    for name in [
        "worker",
        "large_files",
        "program",
        "arguments",
        "views",
        "dragging",
        "real_model",
        "panels",
    ]
)

Contents = dict[str, list[Page]]  # under each heading, of which the first is empty


def book_contents(project: Project, pages: dict[str, Page]) -> Contents:
    groups: Contents = defaultdict(list)
    part = ""
    for source in project.book():
        if number := chapter_number(source):
            part = PARTS[max(first for first in PARTS if first <= number)]
        elif groups and source.name not in INTERLUDES.values():
            part = "At the end"
        groups[part].append(pages[page_id(project, source)])
    return groups


def menu(contents: Contents, current: Page) -> str:
    def item(page: Page) -> str:
        if page is not current:
            return f'<li><a href="{page.name}">{escape(page.title)}</a>'
        sections = "".join(
            f'<li><a href="#{label}">{escape(title)}</a>' for label, title in page.sections
        )
        link = f'<a href="{page.name}" aria-current="page">{escape(page.title)}</a>'
        return f"<li>{link}<ul>{sections}</ul>"

    return "".join(
        (f"<h3>{heading}</h3>" if heading else "") + f"<ul>{''.join(map(item, pages))}</ul>\n"
        for heading, pages in contents.items()
    )


def neighbours(contents: Contents, page: Page) -> str:
    order = [listed for pages in contents.values() for listed in pages]
    names = [listed.name for listed in order]
    if page.name not in [*names, "index.html"]:
        return ""
    place = names.index(page.name) if page.name in names else -1
    links = [
        f'<a rel="{way}" href="{names[at]}"><small>{word}</small>{escape(order[at].title)}</a>'
        for way, word, at in (("prev", "Previous", place - 1), ("next", "Next", place + 1))
        if 0 <= at < len(order)
    ]
    return f'<nav class="neighbours" aria-label="Neighbouring pages">{"".join(links)}</nav>'


def write_framed(project: Project, contents: Contents, page: Page) -> None:
    needs = [(MATHS, '<span class="maths">'), (PANELS, '<form class="panel"')]
    html = Template(read(project.root / "docs/site/frame.html")).substitute(
        title=escape(page.title if page.name == "index.html" else f"{page.title} · Clearhead"),
        head="".join(tags for tags, mark in needs if mark in page.body),
        body=page.body + neighbours(contents, page),
        menu=menu(contents, page),
    )
    write(project.site / page.name, html)
