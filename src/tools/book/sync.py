"""Brings pages and figures up to date, or reports the ones that are not."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import project as files
from chapter_links import with_chapter_links
from directives import COMMENT, closing_directive, contents, parse_directive
from markdown_blocks import Prose, prose_of, split_blocks
from model_map import chapter_map, family_figure, model_figure
from outputs import nearly_equal
from page_rules import broken_rules
from project import BookError, Project, chapter_number, read

STALE = "is stale; ./run pages refreshes it"


def sync_blocks(project: Project, page: Path, write: bool) -> Iterator[str]:
    blocks = split_blocks(read(page))
    for before, block in zip([None, *blocks], blocks, strict=False):
        where = f"{project.name(page)}:{block.line}"
        if isinstance(block, Prose):
            plain, block.text = block.text, with_chapter_links(project, page, block.text)
            if block.text != plain and not write:
                yield f"{where}: a chapter is named here without a link; ./run pages adds it"
            continue
        try:
            directive = closing_directive(before.text) if isinstance(before, Prose) else None
            if directive is None:
                if page in project.book() and block.language in ("cpp", "text", ""):
                    yield f"{where}: this block needs a directive (see docs/writing.md)"
            elif directive.kind != "unchecked":
                fresh = contents(project, page, directive)
                rounded = directive.kind == "output" and nearly_equal(block.body, fresh)
                if fresh != block.body and not rounded:
                    block.body = fresh
                    if not write:
                        yield f"{where}: this {directive.kind} {STALE}"
        except (BookError, OSError) as error:
            yield f"{where}: {error}"
    text = "".join(map(str, blocks))
    if write and text != read(page):
        files.write(page, text)


def generated_figures(project: Project, page: Path) -> dict[str, str]:
    """The name and contents of each figure of this page that a program or this tool draws."""
    figures = {}
    if (number := chapter_number(page)) is not None:
        figures["map.svg"] = chapter_map(number)
    if number == 24:
        figures["family.svg"] = family_figure()
    if page == project.root / "chapters/README.md":
        figures["model.svg"] = model_figure()
    for directive in map(parse_directive, COMMENT.finditer(prose_of(read(page)))):
        if directive.kind == "plots":
            with tempfile.TemporaryDirectory() as folder:
                project.run((*directive.words, "--figures", folder))
                figures |= {plot.name: read(plot) for plot in Path(folder).glob("*.svg")}
    return figures


def sync_figures(project: Project, page: Path, write: bool) -> Iterator[str]:
    for name, fresh in generated_figures(project, page).items():
        path = page.parent / "figures" / name
        if path.exists() and nearly_equal(read(path), fresh):
            continue
        if write:
            files.write(path, fresh)
        else:
            yield f"{project.name(path)}: this figure {STALE}"


def sync_pages(project: Project, pages: list[Path], write: bool) -> list[str]:
    """Returns the problems that remain. No pages means all of them."""
    pages = [page / "README.md" if page.is_dir() else page for page in pages] or project.pages()
    problems: list[str] = []
    for page in pages:
        try:
            problems += sync_blocks(project, page, write)
            problems += sync_figures(project, page, write)
            problems += (f"{project.name(page)}: {rule}" for rule in broken_rules(page))
        except BookError as error:
            problems.append(f"{project.name(page)}: {error}")
    print(f"{len(pages)} pages, {len(problems)} problems")
    return problems
