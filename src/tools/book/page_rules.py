"""What every page must get right: its directives, its links, and in a chapter, its sections."""

import re
from collections.abc import Iterator
from pathlib import Path

from directives import COMMENT, WITHOUT_BLOCK
from markdown_blocks import Prose, anchor, headings, is_external, link_targets, split_blocks
from project import chapter_number, read

SECTIONS = [
    "The problem",
    "The idea",
    "The equation",
    "By hand",
    "The code",
    "Running it",
    "Common mistakes",
    "What the tests pin down",
    "Exercises",
    "Sources",
]


def idle_directives(text: str) -> Iterator[str]:
    """Comments that look like directives but would have no effect."""
    blocks = split_blocks(text)
    for prose in (block for block in blocks if isinstance(block, Prose)):
        for comment in re.finditer(r"^ *<!-- \w+:.*$", prose.text, re.MULTILINE):
            directive = COMMENT.fullmatch(comment[0])
            has_block = prose is not blocks[-1] and not prose.text[comment.end() :].strip()
            if directive is None:
                yield f"{comment[0]} is not a known directive"
            elif directive[1] not in WITHOUT_BLOCK and not has_block:
                yield f"{comment[0]} has no block under it"


def broken_rules(page: Path) -> Iterator[str]:
    text = read(page)
    yield from idle_directives(text)
    for target in link_targets(text):
        if is_external(target):
            continue
        name, _, fragment = target.partition("#")
        path = page.parent / name if name else page
        if not path.exists():
            yield f"the link to {target} leads nowhere"
        elif fragment and path.suffix == ".md":
            anchors = [anchor(title) for _, title in headings(read(path))]
            if fragment not in anchors:
                yield f"the link to {target} names no heading"
    sections = [title for level, title in headings(text) if level == 2]
    if chapter_number(page) is not None and sections != SECTIONS:
        yield f"the sections must be, in order: {', '.join(SECTIONS)}"
