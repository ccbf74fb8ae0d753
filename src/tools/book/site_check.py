"""Checks the built site: its files on disk, and then its pages as a browser shows them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from browser import chosen_browser
from markdown_blocks import is_external
from project import Project, read
from serving import address_of
from site_trials import browser_problems


@cache
def anchors(page: Path) -> set[str]:
    return set(re.findall(r'\bid="([^"]*)"', read(page)))


def without_tags(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html)).strip()


def broken_links(page: Path) -> Iterator[str]:
    for tag, target in re.findall(r'<(\w+)[^<>]*?\b(?:href|src)="([^"]+)"', read(page)):
        if is_external(target):
            if tag != "a" and target.startswith("http"):
                yield f"{target} needs the network"
            continue
        name, _, fragment = unquote(unescape(target)).partition("#")
        path = page.parent / name if name else page
        if not path.exists() or (fragment and fragment not in anchors(path)):
            yield f"the link to {target} leads nowhere"


def entry_html(page: Path, anchor: str) -> str:
    """From an entry's heading to its line of links."""
    found = re.search(rf'id="{re.escape(anchor)}">.*?<p class="where">.*?</p>', read(page), re.S)
    return found[0] if found else ""


def wrong_listings(page: Path) -> Iterator[str]:
    """A listing leads to its own lines, each name to the entry of that name, and that one back."""
    listings = r'<figure class="listing"><pre>(.*?)</pre>(.*?)</figure>'
    for code, caption in re.findall(listings, read(page), re.S):
        first = without_tags(code.partition("\n")[0])
        source = re.search(r'href="(source-[^"#]*)#(L\d+)"', caption)
        line = source and re.search(f'id="{source[2]}">(.*)', read(page.parent / source[1]))
        if not line or without_tags(line[1]) != first:
            yield f"the listing that starts {first} does not link to its definition"
        for file, anchor, text in re.findall(
            r'href="(api-.*?)#(.*?)".*?>(.*?)</a>', code + caption
        ):
            entry = entry_html(page.parent / file, anchor)
            name = without_tags(entry.partition(">")[2].partition("</code>")[0])
            owner, _, member = name.rpartition("::")
            in_own_class = member == text and (f"<code>{owner}" in caption or f"{owner}::" in code)
            if name != without_tags(text).removeprefix("clearhead::") and not in_own_class:
                yield f"{without_tags(text)} links to {name}"
            elif f"{file}#{anchor}" in caption and "Explained in <a" not in entry:
                yield f"the reference does not link back from {name}"


def file_problems(project: Project, page: Path) -> Iterator[str]:
    html = read(page)
    yield from broken_links(page)
    yield from wrong_listings(page)
    ids = Counter(re.findall(r'<\w[^<>]*\bid="([^"]*)"', html))
    yield from (f"two elements have the id {id}" for id, count in ids.items() if count > 1)
    if f"{project.root}/" in html or f"{project.build}/" in html:
        yield "it shows the folder that the site was built in"
    if page.name.endswith("pp.html") and 'class="keyword"' not in html:
        yield "the source is bare text"


def check_site(project: Project, names: list[str]) -> list[str]:
    """No names means every page."""
    pages = [project.site / name for name in names] or sorted(project.site.glob("*.html"))
    problems = [f"{page.name}: {fault}" for page in pages for fault in file_problems(project, page)]
    with chosen_browser() as browser, address_of(project.site) as site:
        problems += browser_problems(browser, site, [page.name for page in pages])
    print(f"{len(pages)} pages on the site, {len(problems)} problems")
    return problems
