"""The reference: a page for each header, whose entries lead back to the chapters."""

from collections import defaultdict
from html import escape
from itertools import groupby

from api import Api, Entry, header_page
from site_code import coloured, source_page
from site_pages import Page

FOLDERS = "platform tensor ops layers models text decode train report formats runs"


def link(page: Page, section: str) -> str:
    return f'<a href="{page.name}#{section}">{escape(page.title)}</a>'


class Explanations:
    """Where to read about each entry. `pages` are in the order in which they are preferred."""

    def __init__(self, pages: list[Page]) -> None:
        self.listed: dict[Entry, str] = {}
        self.mentioned: dict[Entry, str] = {}
        self.by_header: dict[str, str] = {}
        for page in pages:
            for entry, section in page.listed.items():
                self.listed.setdefault(entry, link(page, section))
            for entry, section in page.mentioned.items():
                self.mentioned.setdefault(entry, link(page, section))
        for entry, where in [*self.listed.items(), *self.mentioned.items()]:
            self.by_header.setdefault(entry.header, where)
        self.listed_headers = {entry.header for entry in self.listed}

    def of(self, entry: Entry) -> str:
        if entry in self.listed:
            return f"Explained in {self.listed[entry]}"
        if entry.header in self.listed_headers:
            return f"See {self.by_header[entry.header]}"
        fallback = '<a href="architecture.html#architecture-layout">Architecture</a>'
        return f"See {self.mentioned.get(entry) or self.by_header.get(entry.header, fallback)}"


def short_name(header: str) -> str:
    return header.removeprefix("src/clearhead/")


def entry_html(entry: Entry, members: dict[Entry | None, list[Entry]], see: Explanations) -> str:
    tag = "h3" if entry.owner else "h2"
    forms = "".join(coloured(code, "cpp") + about for code, about in entry.forms)
    inside = "".join(entry_html(member, members, see) for member in members[entry])
    return (
        f'<section class="entry"><{tag} id="{entry.anchor}"><code>{escape(entry.name)}</code>'
        f'</{tag}>{forms}<p class="where">{see.of(entry)} · '
        f'<a href="{source_page(entry.header)}#L{entry.line}">source</a></p>{inside}</section>\n'
    )


def header_pages(api: Api, see: Explanations) -> list[Page]:
    pages = []
    by_place = sorted(api.entries.values(), key=lambda entry: (entry.header, entry.line))
    for header, entries in groupby(by_place, lambda entry: entry.header):
        members: dict[Entry | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            members[entry.owner].append(entry)
        name = short_name(header)
        body = f"<h1>{name}</h1>\n{api.headers[header]}\n"
        body += coloured(f'#include "clearhead/{name}"\n', "cpp")
        body += "".join(entry_html(entry, members, see) for entry in members[None])
        pages.append(Page(header_page(header), name, body))
    return pages


def reference_pages(api: Api, explaining: list[Page]) -> list[Page]:
    """The list of headers, and then the page of each."""
    pages = header_pages(api, Explanations(explaining))
    index = Page("reference.html", "Reference", "<h1>Reference</h1>\n")
    index.body += "<p>The library's headers, with the comments that Doxygen reads from them.</p>\n"
    for folder in FOLDERS.split():
        index.sections.append((folder, f"{folder}/"))
        rows = ""
        for page in (page for page in pages if page.title.startswith(f"{folder}/")):
            about = api.headers[f"src/clearhead/{page.title}"].removeprefix("<p>")
            name = page.title.removeprefix(f"{folder}/")
            rows += f'<tr><td><a href="{page.name}">{name}</a><td>{about.partition("</p>")[0]}'
        index.body += f'<h2 id="{folder}">{folder}/</h2>\n'
        index.body += f'<div class="scrolls"><table>{rows}</table></div>\n'
    return [index, *pages]
