"""Code as HTML: coloured by Pygments, with links from the library's names to the reference."""

import re
from collections.abc import Callable
from html import escape
from itertools import groupby
from pathlib import Path

from api import Api, Entry
from listings import code_only, spans
from project import Project, read
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Literal

STYLES = [
    (Comment.Preproc, "keyword"),
    (Comment.PreprocFile, "literal"),
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Literal, "literal"),
]
LANGUAGES = {".cpp": "cpp", ".hpp": "cpp", ".py": "python", ".sh": "sh", ".toml": "toml"}
NAME = re.compile(r"(?<![\w.:>])(?:\w+::)*(?:operator\(\)|\w+)")

Finder = Callable[[str, bool], Entry | None]  # is given a name, and whether it is called


def coloured_lines(code: str, language: str, find: Finder | None = None) -> list[str]:
    styles, links = [""] * len(code), [""] * len(code)
    if language in LANGUAGES.values():
        for first, kind, text in get_lexer_by_name(language).get_tokens_unprocessed(code):
            style = next((name for family, name in STYLES if family in kind.split()), "")
            styles[first : first + len(text)] = [style] * len(text)
    for name in NAME.finditer("\n".join(code_only(code))) if find else []:
        if find and (entry := find(name[0], code.startswith("(", name.end()))):
            links[name.start() : name.end()] = [entry.address] * len(name[0])
            styles[name.start() : name.end()] = [""] * len(name[0])

    html = ""
    for (style, link), run in groupby(zip(styles, links, code, strict=True), lambda c: c[:2]):
        text = escape("".join(character for _, _, character in run), quote=False)
        if style:  # a line at a time, so that each line is whole by itself
            text = re.sub(".+", rf'<span class="{style}">\g<0></span>', text)
        html += f'<a href="{link}" tabindex="-1">{text}</a>' if link else text
    return html.rstrip("\n").split("\n")


def coloured(code: str, language: str, find: Finder | None = None) -> str:
    return "<pre>" + "\n".join(coloured_lines(code, language, find)) + "</pre>"


def names_in(project: Project, api: Api, file: str, listed: list[str]) -> Finder:
    """Finds what a name means in a listing. One that might mean something else gets no link."""
    path = project.root / file
    own = "".join(read(p) for p in {path, path.with_suffix(".hpp")} if p.exists())
    owners = {name.partition("::")[0] for name in listed}

    def find(name: str, called: bool) -> Entry | None:
        name = name.removeprefix("clearhead::")
        member = len(owners) == 1 and api.defined_in(file, f"{min(owners)}::{name}")
        if member and called and name not in owners:
            return member
        defined_here = api.defined_in(file, name)
        entry = defined_here or api.only(name)
        if entry is None or "::" in name:
            return entry
        if entry.kind == "function" and not called or entry.kind == "variable":
            return None
        is_local = re.search(rf"auto&? {name} =|\w[&>]? {name}[,)]", own)
        if is_local or name in api.members and not defined_here:
            return None
        return entry if defined_here or not spans(own, name) else None

    return find


def source_page(name: str) -> str:
    return f"source-{name.replace('/', '-')}.html"


def source_body(project: Project, path: Path) -> str:
    """A file with numbered lines, or a folder's list of files."""
    text = "\n".join(sorted(p.name for p in path.iterdir())) if path.is_dir() else read(path)
    lines = coloured_lines(text, LANGUAGES.get(path.suffix, ""))
    numbered = "\n".join(f'<span id="L{i}">{line}</span>' for i, line in enumerate(lines, 1))
    return (
        f'<h1>{escape(path.name)}</h1>\n<p class="where">{escape(project.name(path))}</p>\n'
        f'<pre class="source">{numbered}</pre>'
    )
