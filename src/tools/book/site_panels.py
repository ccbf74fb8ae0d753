"""The live panels: their forms, and the programs and data that they load when they are run."""

import base64
import gzip
import json
import re
import shlex
from html import escape
from pathlib import Path
from string import Template

from directives import Directive
from project import BookError, Project, chapter_number, read, write

PIECE = 400_000  # bytes in one script: the progress bar moves as each arrives
BUTTON = re.compile(r'^<button type="submit".*\n', re.MULTILINE)
BY_HAND = "It is set to show the worked example. The experiments are better run on a laptop."
EXAMPLE = {"Thinking": "2 0 4 2", "Machines": "0 2 2 -2", "Learn": "2 2 0 0"}


def example_fields(words: int) -> str:
    """The running example's X, to be edited."""
    rows = ""
    for word, numbers in list(EXAMPLE.items())[:words]:
        entries = "".join(
            f'<td><input value="{number}" aria-label="{word}, column {column}">'
            for column, number in enumerate(numbers.split())
        )
        rows += f'<tr><th scope="row">{word}{entries}'
    return f'<fieldset name="--x" aria-label="X"><table>{rows}</table></fieldset>'


class Panels:
    def __init__(self, project: Project, programs: Path) -> None:
        self.project = project
        self.programs = programs  # the folder of Emscripten's output
        self.packed: dict[str, tuple[list[str], int]] = {}

    def pack(self, name: str, files: dict[str, Path]) -> tuple[list[str], int]:
        """Writes the files as scripts, and returns their addresses and the bytes that they stand
        for. A line of JSON with the names and sizes goes first, and all of it is gzipped."""
        if name not in self.packed:
            contents = {file: path.read_bytes() for file, path in files.items()}
            sizes = json.dumps([[file, len(data)] for file, data in contents.items()])
            packed = gzip.compress(b"".join([sizes.encode(), b"\n", *contents.values()]), mtime=0)
            scripts: list[str] = []
            for first in range(0, len(packed), PIECE):
                scripts.append(f"live/{name}-{len(scripts)}.js")
                text = base64.b64encode(packed[first : first + PIECE]).decode()
                write(self.project.site / scripts[-1], f'pieces.set("{scripts[-1]}", "{text}");\n')
            self.packed[name] = scripts, len(packed)
        return self.packed[name]

    def data(self, name: str) -> tuple[list[str], int]:
        path = self.project.root / "data" / name
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return self.pack(name.replace("/", "-"), {self.project.name(f): f for f in files})

    def template(self, name: str) -> Template:
        file = self.project.root / f"docs/site/panels/{name}.html"
        if not file.exists():
            raise BookError(f"there is no panel {name} in docs/site/panels")
        return Template(read(file))

    def html(self, page: Path, directive: Directive) -> str:
        if directive.kind == "run":
            chapter = chapter_number(page)
            program = f"ch{chapter:02}"
            fields = self.template("run").substitute(
                chapter=chapter,
                arguments=escape(shlex.join(directive.words)),
                advice=BY_HAND if "--by-hand" in directive.words else "Try <code>--help</code>.",
            )
        else:
            program = "live"
            captions = read(self.project.root / "data/captions/val.en")
            fields = self.template(directive.words[0]).substitute(
                two_words=example_fields(2),
                three_words=example_fields(3),
                captions=escape(captions),
                model=self.template("model").template,
            )
        code = {suffix: self.programs / f"{program}.{suffix}" for suffix in ("js", "wasm")}
        bundles = [self.pack(program, code), *map(self.data, directive.values("data"))]
        return self.template("frame").substitute(
            program=program,
            bundles=escape(json.dumps([scripts for scripts, _ in bundles])),
            size=f"{sum(size for _, size in bundles) / 1e6:.1f} MB",
            fields=BUTTON.sub("", fields),
            buttons="".join(BUTTON.findall(fields)),
        )
