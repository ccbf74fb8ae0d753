"""Turns a page's Markdown into HTML, with markdown-it and a git host's ways with maths."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from api import Api, Entry
from directives import COMMENT, Directive, listed_lines, parse_directive
from markdown_blocks import INLINE_MATHS, anchor, headings, is_external
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from project import Project, chapter_number, read
from site_code import coloured, names_in, source_page
from site_panels import Panels

# What nests in TeX, and the wide spaces between formulas that stand side by side.
TEX_PART = re.compile(r"(\{|\\begin|\\left\b)|(\}|\\end|\\right\b)|(\\q?quad\b)|\\.")


def page_id(project: Project, page: Path) -> str:
    """The page's file name on the site, without .html."""
    if (number := chapter_number(page)) is not None:
        return f"ch{number:02}"
    special = {"README.md": "about", "chapters/README.md": "introduction"}
    name = page.parent.name if page.name == "README.md" else page.stem
    return special.get(project.name(page), name.replace("-", "_"))


def title_of(page: Path) -> str:
    return headings(read(page))[0][1].replace("`", "")


def section_id(page: str, fragment: str) -> str:
    """Unique across the site, since the PDF is made from one page with every chapter on it."""
    return f"{page}-{re.sub(r'[^a-z0-9_-]', '', fragment)}"


def side_by_side(tex: str) -> list[str]:
    """The formulas of a display, which a narrow screen can stack."""
    formulas, first, depth = [], 0, 0
    for part in TEX_PART.finditer(tex):
        depth += bool(part[1]) - bool(part[2])
        if part[3] and depth == 0:
            formulas.append(tex[first : part.start()].strip())
            first = part.end()
    return list(filter(None, [*formulas, tex[first:].strip()]))


def maths(tex: str) -> str:
    return f'<span class="maths">{escape(tex)}</span>'


def read_inline_maths(state: StateInline, silent: bool) -> bool:
    found = INLINE_MATHS.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("maths", "", 0).content = found[1] or found[2]
    if found:
        state.pos = found.end()
    return found is not None


@dataclass
class Page:
    """A page of the site, without its frame."""

    name: str  # of its file
    title: str
    body: str = ""
    sections: list[tuple[str, str]] = field(default_factory=list)  # the id and title of each
    listed: dict[Entry, str] = field(default_factory=dict)  # the section that first lists each
    mentioned: dict[Entry, str] = field(default_factory=dict)  # the same for the prose
    subjects: dict[str, list[str]] = field(default_factory=dict)  # that each section explains
    sources: set[Path] = field(default_factory=set)  # the files that it links to


class Converter:
    """Converts one page, and copies its figures into the site."""

    def __init__(self, project: Project, api: Api, panels: Panels | None, source: Path) -> None:
        self.project, self.api, self.panels, self.source = project, api, panels, source
        self.id = page_id(project, source)
        self.page = Page(f"{self.id}.html", title_of(source))
        self.others = project.pages()
        self.ids: list[str] = []
        self.directive: Directive | None = None  # for the next fenced block

    def convert(self) -> Page:
        markdown = MarkdownIt("commonmark").enable("table")
        markdown.inline.ruler.before("backticks", "maths", read_inline_maths)
        rules = {
            "maths": lambda tokens, i: maths(tokens[i].content),
            "table_open": lambda *_: '<div class="scrolls"><table>',
            "table_close": lambda *_: "</table></div>\n",
            "heading_open": self.heading,
            "html_block": self.html,
            "fence": self.fence,
            "code_inline": self.code,
            "link_open": self.link,
            "image": self.figure,
        }
        for name, rule in rules.items():

            def render(_: Any, tokens: Sequence[Token], i: int, *__: Any, rule: Any = rule) -> Any:
                return rule(tokens, i)

            markdown.add_render_rule(name, render)
        self.page.body = markdown.render(read(self.source))
        return self.page

    def heading(self, tokens: Sequence[Token], i: int) -> str:
        tag, title = tokens[i].tag, tokens[i + 1].content
        label = self.id if tag == "h1" else section_id(self.id, anchor(title))
        while label in self.ids:
            label += "-again"
        self.ids.append(label)
        if tag == "h2":
            self.page.sections.append((label, re.sub(r"[$`]|\\[a-z]+|[{}]", "", title)))
        return f'<{tag} id="{label}">'

    def html(self, tokens: Sequence[Token], i: int) -> str:
        comment = COMMENT.match(tokens[i].content)
        if comment is None:
            return tokens[i].content
        self.directive = parse_directive(comment)
        if self.directive.kind == "subjects":
            self.page.subjects[self.ids[-1]] = " ".join(self.directive.words).split(", ")
        if self.directive.kind in ("run", "panel") and self.panels:
            return self.panels.html(self.source, self.directive)
        return ""

    def fence(self, tokens: Sequence[Token], i: int) -> str:
        code, language = tokens[i].content, tokens[i].info
        directive, self.directive = self.directive, None
        if language == "math":
            return f'<div class="equation">{"".join(map(maths, side_by_side(code)))}</div>\n'
        if directive and directive.kind == "listing":
            return self.listing(code, language, directive)
        if language == "text":  # on paper, each table or matrix of a program's output stays whole
            parts = (escape(part, quote=False) for part in code.rstrip("\n").split("\n\n"))
            whole = "\n\n".join(f'<span class="together">{part}</span>' for part in parts)
            return f"<pre>{whole}</pre>\n"
        return coloured(code, language) + "\n"

    def listing(self, code: str, language: str, directive: Directive) -> str:
        file, *names = directive.words
        self.page.sources.add(self.project.root / file)
        line, *later = listed_lines(self.project, directive)
        links = [f'<a href="{source_page(file)}#L{line}">{escape(file)}, line {line}</a>']
        links += [f'<a href="{source_page(file)}#L{line}">line {line}</a>' for line in later]
        for name in names:
            if entry := self.api.defined_in(file, name):
                self.page.listed.setdefault(entry, self.ids[-1])
                links.append(f'<a href="{entry.address}"><code>{escape(name)}</code></a>')
        find = names_in(self.project, self.api, file, names) if language == "cpp" else None
        return (
            f'<figure class="listing">{coloured(code, language, find)}'
            f"<figcaption>{' · '.join(links)}</figcaption></figure>\n"
        )

    def code(self, tokens: Sequence[Token], i: int) -> str:
        code = tokens[i].content
        is_flag = code.startswith("-") and len(code) < 28  # which must not break at a dash
        html = ('<code class="flag">' if is_flag else "<code>") + f"{escape(code)}</code>"
        entry = self.api.only(re.sub(r"(?<!operator)\(.*\)$", "", code))
        # A plain word is more often a subcommand, a setting or a variable. In the manual, so is one
        # with a capital.
        word = "[a-z]+" if chapter_number(self.source) else "[A-Za-z][a-z]*"
        is_plain = re.fullmatch(word, code) and entry not in self.page.listed
        in_link = sum(t.nesting for t in tokens[:i] if t.tag == "a") > 0
        if entry is None or is_plain or in_link:
            return html
        self.page.mentioned.setdefault(entry, self.ids[-1])
        return f'<a href="{entry.address}">{html}</a>'

    def link(self, tokens: Sequence[Token], i: int) -> str:
        return f'<a href="{escape(self.address(str(tokens[i].attrs["href"])))}">'

    def figure(self, tokens: Sequence[Token], i: int) -> str:
        target = str(tokens[i].attrs["src"])
        address = escape(self.address(target))
        # With its size given, the text below it does not move when it loads.
        svg = read(self.source.parent / target)
        box = re.search(r'viewBox="0 0 (\d+)\S* (\d+)', svg)
        size = f' width="{box[1]}" height="{box[2]}"' if box else ""
        words = escape(re.sub(r"[$`]", "", tokens[i].content))
        return f'<a class="figure" href="{address}"><img src="{address}" alt="{words}"{size}></a>'

    def address(self, target: str) -> str:
        if is_external(target):
            return target
        name, _, fragment = unquote(target).partition("#")
        path = (self.source.parent / name).resolve() if name else self.source
        path = path / "README.md" if path / "README.md" in self.others else path
        if path in self.others:
            page = page_id(self.project, path)
            return f"{page}.html#{section_id(page, fragment)}" if fragment else f"{page}.html"
        if not path.exists():
            return target  # the checks report it
        if path.suffix in (".svg", ".png"):
            copy = self.project.site / "project" / self.project.name(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            return f"project/{self.project.name(path)}"
        self.page.sources.add(path)
        return source_page(self.project.name(path))
