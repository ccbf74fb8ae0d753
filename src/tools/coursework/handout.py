"""Generates a student's project from the real source."""

import os
import posixpath
import re
import time
from pathlib import Path

from functions import with_fault, with_stub, without_body
from includes import needed_sources
from material import ROOT, Assignment, Variant, practice, reference
from pages import handout_page
from project import INTERLUDES, BookError, write
from sheets import KEY_TITLE, answer_form, fill, key, setup_page, sheet

Files = dict[str, bytes]

COPIED = (
    *(".clang-format", ".gitattributes", ".gitignore", "CMakeLists.txt", "LICENSE"),
    *("environment.yml", "scripts/environment-hub.yml"),
    *("cmake/**/*", "data/**/*", "src/**/*", "docs/commands.md"),
    *("chapters/*.*", "chapters/common/*", "chapters/figures/*"),
)
NOT_COPIED = (
    *("src/tools/", "src/web/"),
    *("data/multi30k/", "data/letter-counting/", "data/sms-spam/", "data/instructions/"),
    "data/shakespeare/",
    *(
        f"chapters/{page}" for page in INTERLUDES.values()
    ),  # they show solutions, and need examples/
)
PLAIN = b'header-only libraries" '  # before the default of CLEARHEAD_PLAIN
CMAKE_COMMAND = re.compile(r"^(?:#.*\n)*(\w+\([^()]*\)).*\n", re.MULTILINE)  # with its comment


def chapters_named(command: re.Match[str]) -> list[int]:
    return [int(a or b) for a, b in re.findall(r"\bch(\d\d)|\b(\d\d)-[a-z]", command[1])]


def chapters_for(assignment: Assignment, cmake: str) -> set[int]:
    """The book up to the last chapter that is needed, and any chapter that those link with."""
    chapters = set(range(1, max(assignment.chapters) + 1))
    for named in map(chapters_named, CMAKE_COMMAND.finditer(cmake)):
        if named and named[0] in chapters:
            chapters.update(named)
    return chapters


def project_files(assignment: Assignment) -> Files:
    """The library, the command, and the chapters with their programs."""
    cmake = reference("chapters/CMakeLists.txt")
    chapters = chapters_for(assignment, cmake)
    patterns = [*COPIED, *(f"chapters/{number:02}-*/**/*" for number in chapters)]
    patterns += re.findall(r'source "\$root/(.+)"', reference("coursework/handout/run"))
    found = {file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file()}
    names = sorted(file.relative_to(ROOT).as_posix() for file in found)
    files = {name: (ROOT / name).read_bytes() for name in names if not name.startswith(NOT_COPIED)}
    files["chapters/CMakeLists.txt"] = CMAKE_COMMAND.sub(
        lambda command: command[0] if chapters.issuperset(chapters_named(command)) else "", cmake
    ).encode()
    if assignment.is_plain:
        files["CMakeLists.txt"] = files["CMakeLists.txt"].replace(PLAIN + b"OFF", PLAIN + b"ON")
    return files


def changed_sources(assignment: Assignment, variant: Variant) -> dict[str, str]:
    sources = {path: reference(path) for path in assignment.paths}
    for exercise in assignment.stubs:
        for function in exercise.functions:
            sources[function.path] = with_stub(sources[function.path], function, exercise.id)
            for twin in function.twins:
                sources[twin.path] = without_body(reference(twin.path), twin)
    bug = assignment.bug(variant)
    sources[bug.function.path] = with_fault(sources[bug.function.path], bug)
    return sources


def exercise_table(assignment: Assignment) -> str:
    """What coursework/checker/student.cpp reads."""
    rows = [
        (
            exercise.id,
            str(exercise.points),
            " and ".join(function.name for function in exercise.functions),
            " ".join(exercise.paths),
            f"chapters/{exercise.page}",
            " ".join(exercise.uses),
        )
        for exercise in assignment.exercises
    ]
    return "".join("\t".join(row) + "\n" for row in rows)


def checker_files(assignment: Assignment, project: Files) -> Files:
    files = {
        f"tests/checker/{file.name}": file.read_bytes()
        for file in (ROOT / "coursework/checker").iterdir()
        if file.name != "judge.cpp"
    }
    for file in [assignment.folder / "checks.cpp", *assignment.folder.glob("*.hpp")]:
        files[f"tests/{file.name}"] = file.read_bytes()
    starts = [*(name for name in files if name.endswith(".cpp")), *assignment.paths]
    needed = needed_sources(project | files, starts, "/plain" if assignment.is_plain else "/full")
    files["tests/CMakeLists.txt"] = fill(
        "tests/CMakeLists.txt",
        sources="\n".join(f"    {path}" for path in needed),
        files="\n".join(f"    {path}" for path in assignment.paths),
    ).encode()
    files["tests/exercises.tsv"] = exercise_table(assignment).encode()
    return files


def handout_files(assignment: Assignment, variant: Variant) -> Files:
    files = project_files(assignment)
    files |= {path: text.encode() for path, text in changed_sources(assignment, variant).items()}
    files |= checker_files(assignment, files)
    files["docs/setup.md"] = setup_page().encode()
    present = {*files, *map(posixpath.dirname, files)}
    for page in [name for name in files if name.endswith(".md")]:
        files[page] = handout_page(assignment, page, files[page].decode(), present).encode()
    files["README.md"] = sheet(assignment, variant).encode()
    files["answers.md"] = answer_form(assignment, variant).encode()
    files[".devcontainer/devcontainer.json"] = fill("devcontainer.json").encode()
    files["run"] = reference("coursework/handout/run").encode()
    return files


def write_files(files: Files, folder: Path) -> None:
    """In the order of their names and with one date, so that nothing points at the bug."""
    now = time.time()
    for name, data in sorted(files.items()):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
        os.utime(path, (now, now))


def write_handout(assignment: Assignment, seed: int, folder: Path, key_file: Path | None) -> Path:
    """Returns where the answer key went."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BookError(f"{folder} is not an empty folder; name a new one")
    key_file = (key_file or folder.with_name(f"{folder.name}-key-{seed}.md")).resolve()
    if key_file.is_relative_to(folder):
        raise BookError(f"the answer key must not go inside {folder}, where students would get it")
    if key_file.exists() and not key_file.read_bytes().startswith(KEY_TITLE.encode()):
        raise BookError(f"{key_file} exists and is no answer key; name another with --key")
    files = handout_files(assignment, practice(seed))
    write(key_file, key(assignment, practice(seed)))
    write_files(files, folder)
    return key_file
