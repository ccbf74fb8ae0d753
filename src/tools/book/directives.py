"""The comments that say what a page's fenced blocks must hold."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from listings import definition, excerpt
from outputs import sections
from project import BookError, Project, read

COMMENT = re.compile(
    r"^ *<!-- (listing|output|record|plots|unchecked|run|panel|subjects)\b:?(.*)--> *$",
    re.MULTILINE,
)
OPTIONS = ("containing", "from", "to", "section", "data")
WITHOUT_BLOCK = ("plots", "run", "panel", "subjects")


@dataclass
class Directive:
    kind: str
    words: tuple[str, ...]
    options: list[tuple[str, str]]

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.options if name == option]

    def value(self, option: str) -> str:
        return next(iter(self.values(option)), "")


def parse_directive(comment: re.Match[str]) -> Directive:
    try:
        all_words = shlex.split(comment[2])
    except ValueError as error:
        raise BookError(f"{error} in {comment[0].strip()}") from error
    words, options = [], []
    for word in all_words:
        name, equals, value = word.partition("=")
        if equals and name in OPTIONS:
            options.append((name, value))
        else:
            words.append(word)
    if not words and comment[1] in ("listing", "output", "plots", "panel"):
        raise BookError(f"{comment[1]} needs a file or a program")
    return Directive(comment[1], tuple(words), options)


def closing_directive(prose: str) -> Directive | None:
    """The directive on the last line of this prose, which applies to the block after it."""
    comment = COMMENT.fullmatch(prose.rstrip().rsplit("\n", 1)[-1])
    return parse_directive(comment) if comment and comment[1] not in WITHOUT_BLOCK else None


@cache
def output_of(project: Project, command: tuple[str, ...]) -> str:
    return project.run(command)


def listing(project: Project, directive: Directive) -> str:
    file, *names = directive.words
    text = read(project.root / file)
    if names:
        text = "\n".join(definition(text, name, directive.value("containing")) for name in names)
    return excerpt(text, directive.value("from"), directive.value("to"))


def listed_lines(project: Project, directive: Directive) -> list[int]:
    """The line of its file, from 1, on which each of a listing's definitions starts."""
    file, *names = directive.words
    text = read(project.root / file)
    lines = [line.strip() for line in text.splitlines()]
    starts = []
    for shown in [definition(text, n, directive.value("containing")) for n in names] or [text]:
        wanted = [line.strip() for line in shown.splitlines()]
        first = next(i for i in range(len(lines)) if lines[i : i + len(wanted)] == wanted)
        skipped = next((i for i, line in enumerate(wanted) if directive.value("from") in line), 0)
        starts.append(first + skipped + 1)
    return starts


def contents(project: Project, page: Path, directive: Directive) -> str:
    """What the block after a listing, output or record directive must hold."""
    if directive.kind == "listing":
        return listing(project, directive)
    if directive.kind == "output":
        output = output_of(project, directive.words)
    else:
        output = read(page.parent / "record" / f"{(*directive.words, 'output')[0]}.txt")
    return sections(output, directive.values("section"))
