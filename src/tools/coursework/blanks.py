"""Generates exercises/blank: a file for the reader of each chapter, and a table of them all."""

import re
import runpy
import textwrap
from collections.abc import Sequence

from functions import ERROR_HEADER, locate, reference_definition, stub
from material import ROOT, Exercise, Function, reference
from project import write

BLANK = ROOT / "exercises/blank"
PRIVATE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)


def chapter_exercises() -> dict[int, tuple[str, list[Exercise]]]:
    chapters: dict[int, tuple[str, list[Exercise]]]
    chapters = runpy.run_path(str(ROOT / "exercises/exercises.py"))["CHAPTERS"]
    return chapters


def file_name(chapter: int) -> str:
    [folder] = ROOT.glob(f"chapters/{chapter:02}-*")
    return f"{folder.name}.cpp"


def lead(function: Function) -> str:
    """What stands before the function's name: its comment and its result's type."""
    source = reference(function.path)
    span = locate(source, function)
    return source[: span.start].rpartition("\n\n")[2] if span else ""


def is_private(function: Function) -> bool:
    definition = reference_definition(function)
    return any(definition in part for part in PRIVATE.findall(reference(function.path)))


def includes(paths: Sequence[str]) -> str:
    text = "".join(map(reference, paths)) + ERROR_HEADER
    lines = sorted(set(re.findall(r"^#include .*\n", text, re.MULTILINE)))
    kinds = (r"<\w+>", r"<.*\..*>", r'"')  # the standard library, other libraries, ours
    groups = ("".join(line for line in lines if re.search(kind, line)) for kind in kinds)
    return "\n".join(filter(None, groups))


def blank_file(chapter: int, exercises: Sequence[Exercise]) -> str:
    paths = list(dict.fromkeys(path for exercise in exercises for path in exercise.paths))
    about = (
        f"What you write stands in for its namesake in {' and '.join(paths)}, and may use all else"
        " that is there. The headers that hints name are under src/clearhead. To start again,"
        " delete this file."
    )
    parts = [
        f"// Chapter {chapter}: write it yourself. Put your code in place of each fail(...) line,"
        f" and then\n//     ./run exercise {chapter}\n"
        f"{textwrap.fill(about, 100, initial_indent='// ', subsequent_indent='// ')}\n",
        includes(paths),
        "namespace clearhead {\n",
    ]
    for exercise in exercises:
        for function in exercise.functions:
            text = f"{lead(function)}{stub(function, exercise.id, '')}\n"
            parts += (
                ["namespace {\n", text, "}  // namespace\n"] if is_private(function) else [text]
            )
    text = "\n".join([*parts, "}  // namespace clearhead\n"])
    return text.replace("}  // namespace\n\nnamespace {\n\n", "")


def blank_files() -> dict[str, str]:
    """table.tsv has a row for each function, which exercises/CMakeLists.txt describes."""
    files = {"table.tsv": ""}
    for chapter, (checks, exercises) in chapter_exercises().items():
        files[file_name(chapter)] = blank_file(chapter, exercises)
        for exercise in exercises:
            for function in exercise.functions:
                head = lead(function).rpartition("\n")[2] + function.name
                row = (f"{chapter:02}", exercise.id, exercise.page, checks, function.path, head)
                files["table.tsv"] += "\t".join(row) + "\n"
    return files


def write_blanks() -> None:
    for name, text in blank_files().items():
        write(BLANK / name, text)
