"""Makes every mention of another chapter a link to it."""

import os
import re
from pathlib import Path

from markdown_blocks import CODE_SPAN, LINK
from project import Project, chapter_number

MENTION = re.compile(
    r"\b[Cc]hapters?\s+\d+\b(?:(?:,\s+|,?\s+(?:and|or|to)\s+)\d+\b(?![.,]\d|%))*"
    r"(?!\s+of\s+[A-Z])"  # "chapter 7 of Somebody's book" is not ours
)
NOT_PROSE = re.compile(
    rf"{CODE_SPAN.pattern}|{LINK.pattern}|<!--.*?-->|<summary>.*?</summary>|^#[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def with_chapter_links(project: Project, page: Path, prose: str) -> str:
    targets = {
        str(chapter_number(chapter)): Path(os.path.relpath(chapter, page.parent)).as_posix()
        for chapter in project.chapters()
        if chapter != page
    }
    skipped = [range(*found.span()) for found in NOT_PROSE.finditer(prose)]

    def link(name: re.Match[str]) -> str:
        return f"[{name[0]}]({targets[name[1]]})" if name[1] in targets else name[0]

    def link_all(mention: re.Match[str]) -> str:
        if any(mention.start() in span for span in skipped):
            return mention[0]
        if mention[0].lower().startswith("chapters"):
            return re.sub(r"(\d+)", link, mention[0])
        return re.sub(r"^\D+(\d+)", link, mention[0])

    return MENTION.sub(link_all, prose)
