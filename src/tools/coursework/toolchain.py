"""Compiles a few files as CMake would, and links them in front of the built reference."""

import contextlib
import hashlib
import itertools
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from confinement import Confinement, View, bare_environment
from material import ROOT, Assignment
from pinning import PROJECT
from project import BookError, read

LIMITED = 'ulimit -t 30; ulimit -v 4000000; ulimit -f 400000; exec "$@"'
WAITING_SECONDS = 300
CHECKERS_NAMES = b"9clearhead10coursework"  # its namespace, as linkers spell it
HARNESS = Path(__file__).with_name("harness.cpp")
COMPILER_MEGABYTES = 450  # one takes about 350
ABOUT_THE_CODE = re.compile(
    r":\d+: (fatal )?error|[Uu]ndefined|multiple definition|duplicate symbol"
)
ABOUT_THE_MACHINE = re.compile(
    r"signal terminated|terminated with signal|unable to execute|internal compiler error|"
    r"out of memory|memory exhausted|annot allocate|No space left|quota exceeded"
)


class CompileError(Exception):
    """Holds what the compiler said."""


class Meddling(Exception):
    """The code reaches for the checks, so their verdict would mean nothing."""


class GraderFault(Exception):
    """The machine has let us down, which says nothing of the student's code."""


def jobs() -> int:
    """One for each core, or fewer if memory is short, as scripts/build.sh reckons it."""
    script = f"source scripts/build.sh; megabytes_per_job={COMPILER_MEGABYTES}; build_jobs"
    return int(subprocess.check_output(["bash", "-c", script], cwd=PROJECT))


def build_target(build: Path, target: str) -> None:
    environment = os.environ | {"CLEARHEAD_BUILD": str(build)}
    if ROOT != PROJECT:  # a class's own material
        options = "-DCLEARHEAD_PLAIN=ON -DCLEARHEAD_BOOK=OFF -DCLEARHEAD_WERROR=OFF"
        environment["CLEARHEAD_CMAKE_ARGS"] = (
            f"{os.environ.get('CLEARHEAD_CMAKE_ARGS', '')} {options}"
        )
    if subprocess.run(
        [ROOT / "run", "build", target], env=environment, stdout=sys.stderr
    ).returncode:
        raise BookError("the reference does not build, so nothing can be graded")


def describe_target(build: Path, name: str) -> Any:
    """Builds the target, and returns what CMake's file API says of it."""
    api = build / ".cmake/api/v1"
    (api / "query").mkdir(parents=True, exist_ok=True)
    (api / "query/codemodel-v2").touch()
    build_target(build, name)
    if not any(api.glob("reply/codemodel-*")):
        build_target(build, "rebuild_cache")
    index = json.loads(read(max(api.glob("reply/index-*.json"))))
    model = json.loads(read(api / "reply" / index["reply"]["codemodel-v2"]["jsonFile"]))
    targets = {target["name"]: target for target in model["configurations"][0]["targets"]}
    return json.loads(read(api / "reply" / targets[name]["jsonFile"]))


@dataclass(frozen=True)
class Toolchain:
    judge: Path
    folder: Path  # where CMake runs the compiler
    compiler: list[str]  # with its flags
    reference: list[str]  # the objects of the harness and the checks, and the libraries

    def needs(self) -> list[Path]:
        """The compiler's own folder, and the files and the system's folders that its flags name."""
        paths = [Path(self.compiler[0]).resolve().parents[1]]
        for before, word in itertools.pairwise(self.compiler + self.reference):
            path = Path(os.path.normpath(self.folder / word))
            if before in ("-isystem", "-isysroot"):
                paths.append(path)
            elif path.is_file():
                is_shared = re.search(r"\.(so|dylib)\b", path.name)  # and may need its neighbours
                paths += [path.parent] if is_shared else [path, path.with_name(f"{path.name}.gch")]
        return list(dict.fromkeys(paths))


class Workshop:
    """Builds students' programs, each in a scratch folder within `store`."""

    def __init__(self, toolchain: Toolchain, confinement: Confinement, store: Path) -> None:
        self.toolchain, self.confinement, self.store = toolchain, confinement, store
        self.needs = toolchain.needs()
        for header in (ROOT / "src").glob("clearhead/**/*.hpp"):  # and not the solutions
            copy = store / header.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(header, copy)

    def confined(self, command: list[str], scratch: Path, folder: Path) -> list[str]:
        view = View(scratch, self.needs, folder, ROOT / "src", self.store / "src")
        return self.confinement.wrap(command, view)

    def run(self, command: list[str], scratch: Path) -> None:
        log = scratch / "log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                self.confined(
                    ["sh", "-c", LIMITED, "sh", *command], scratch, self.toolchain.folder
                ),
                cwd=self.toolchain.folder,
                env=bare_environment(scratch),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            if process.wait(WAITING_SECONDS) != 0:
                with log.open(encoding="utf-8", errors="replace") as file:
                    said = file.read(100_000)
                # The source's own lines are quoted after a margin, and may say anything.
                own = re.sub(r"^ *\d* \|.*", "", said, flags=re.MULTILINE)
                if ABOUT_THE_CODE.search(own) and not ABOUT_THE_MACHINE.search(own):
                    raise CompileError(said)
                cause = own.strip().partition("\n")[0][:200] or f"status {process.returncode}"
                raise GraderFault(f"the compiler was stopped ({cause})")
        except subprocess.TimeoutExpired:
            raise GraderFault("the compiler ran out of time") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def compile(self, path: str, source: str, scratch: Path) -> str:
        """Many hand in some files untouched, so the store keeps each object by its text."""
        name = f"{hashlib.sha256((path + source).encode()).hexdigest()}.o"
        if (self.store / name).exists():
            os.link(self.store / name, scratch / name)
            return str(scratch / name)
        file = scratch / "work.cpp"
        file.write_text(source, encoding="utf-8")
        beside = ["-iquote", str((ROOT / path).parent)]  # as if it lay where the student has it
        self.run(
            [*self.toolchain.compiler, *beside, "-w", "-c", str(file), "-o", str(scratch / name)],
            scratch,
        )
        if CHECKERS_NAMES in (scratch / name).read_bytes():
            raise Meddling(f"{path} uses or replaces the checker's own functions")
        with contextlib.suppress(FileExistsError):
            os.link(scratch / name, self.store / name)
        return str(scratch / name)

    def make_program(self, sources: Mapping[str, str], program: Path) -> None:
        """A file's object comes first, so the linker leaves its namesake in the library alone."""
        with tempfile.TemporaryDirectory(dir=self.store) as name:
            scratch, toolchain = Path(name), self.toolchain
            objects = [self.compile(path, source, scratch) for path, source in sources.items()]
            harness, *rest = toolchain.reference
            self.run(
                [toolchain.compiler[0], harness, *objects, *rest, "-o", f"{name}/program"], scratch
            )
            (scratch / "program").replace(program)


def prepare_toolchain(assignment: Assignment, build: Path) -> Toolchain:
    name = f"judge_{assignment.number}"
    target = describe_target(build, name)
    entries = [
        entry
        for entry in json.loads(read(build / "compile_commands.json"))
        if Path(entry["file"]).resolve().parent == assignment.folder
    ]
    entries.sort(key=lambda entry: entry["file"])  # the visible checks run before the hidden ones
    commands = [shlex.split(entry["command"]) for entry in entries]
    objects = [command[command.index("-o") + 1] for command in commands]
    fragments = " ".join(part["fragment"] for part in target["link"]["commandFragments"])
    folder, compiler = Path(entries[0]["directory"]), commands[0][: commands[0].index("-o")]
    harness = build / f"{name}-harness.o"
    if subprocess.run([*compiler, "-c", HARNESS, "-o", harness], cwd=folder).returncode:
        raise BookError("the grader's harness does not build, so nothing can be graded")
    reference = [str(harness), *objects, *shlex.split(fragments)]
    return Toolchain(build / "bin" / name, folder, compiler, reference)
