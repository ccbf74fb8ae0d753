"""Where the book's pages and programs are."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# The pages between chapters, by the number of the chapter before.
INTERLUDES = {"10": "whole-model.md", "14": "first-program.md", "30": "whole-llama.md"}


class BookError(Exception):
    """A fault in a page or in what it refers to, said in one line."""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def write_bytes(path: Path, data: bytes) -> None:
    """An earlier file is replaced only once the new one is whole."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must stay what it is
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def write(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


@dataclass(frozen=True)
class Project:
    root: Path
    build: Path

    @property
    def site(self) -> Path:
        return self.build / "docs" / "html"

    def chapters(self) -> list[Path]:
        return sorted(self.root.glob("chapters/[0-9][0-9]-*/README.md"))

    def book(self) -> list[Path]:
        """The pages that are read in order."""
        pages = [self.root / "chapters/README.md"]
        for chapter in self.chapters():
            pages.append(chapter)
            if interlude := INTERLUDES.get(chapter.parent.name[:2]):
                pages.append(self.root / "chapters" / interlude)
        pages += [self.root / "chapters/closing.md", self.root / "chapters/notation.md"]
        return [page for page in pages if page.exists()]

    def manual(self) -> list[Path]:
        """In the order of the README's table, and then the pages that it leaves out."""
        pages = sorted(self.root.glob("docs/*.md")) + sorted(self.root.glob("data/**/README.md"))
        pages += self.root.glob("CHANGELOG.md")
        table = "".join(read(f).partition("## Manual")[2] for f in self.root.glob("README.md"))
        return sorted(pages, key=lambda page: len(table.partition(f"({self.name(page)})")[0]))

    def pages(self) -> list[Path]:
        return [*self.root.glob("README.md"), *self.book(), *self.manual()]

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def run(self, command: tuple[str, ...]) -> str:
        """The standard output of one of the programs in build/bin."""
        program = self.build / "bin" / command[0]
        if not program.exists():
            raise BookError(f"{program} is not built")
        result = subprocess.run(
            [str(program), *command[1:]],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        if result.returncode != 0:
            raise BookError(f"{' '.join(command)} failed: {result.stderr.strip()}")
        return result.stdout


def chapter_number(page: Path) -> int | None:
    prefix = page.parent.name[:2]
    return int(prefix) if page.name == "README.md" and prefix.isdigit() else None
