"""Compiles a few files as CMake would, and links them in front of the built reference."""

import hashlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from material import ROOT, Assignment
from project import BookError, read

LIMITED = 'ulimit -t 30; ulimit -v 4000000; ulimit -f 400000; exec "$@"'
WAITING_SECONDS = 300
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


class GraderFault(Exception):
    """The machine has let us down, which says nothing of the student's code."""


def jobs() -> int:
    """One for each core, or fewer if memory is short, as scripts/build.sh reckons it."""
    script = f"source scripts/build.sh; megabytes_per_job={COMPILER_MEGABYTES}; build_jobs"
    return int(subprocess.check_output(["bash", "-c", script], cwd=ROOT))


def build_target(build: Path, target: str) -> None:
    environment = os.environ | {"CLEARHEAD_BUILD": str(build)}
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
    reference: list[str]  # the checks' objects, and the libraries

    def run(self, command: list[str], log: Path) -> None:
        with log.open("wb") as output:
            process = subprocess.Popen(
                ["sh", "-c", LIMITED, "sh", *command],
                cwd=self.folder,
                env=os.environ | {"LC_ALL": "C"},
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

    def compile(self, source: str, scratch: Path, store: Path) -> Path:
        """Many hand in some files untouched, so `store` keeps each object by its text."""
        made = store / f"{hashlib.sha256(source.encode()).hexdigest()}.o"
        if not made.exists():
            file, draft = scratch / "work.cpp", scratch / "work.o"
            file.write_text(source, encoding="utf-8")
            self.run([*self.compiler, "-w", "-c", str(file), "-o", str(draft)], scratch / "log")
            draft.replace(made)
        return made

    def make_program(self, sources: list[str], scratch: Path, store: Path) -> Path:
        """A file's object comes first, so the linker leaves its namesake in the library alone."""
        objects = [str(self.compile(source, scratch, store)) for source in sources]
        program = scratch / "program"
        self.run([self.compiler[0], *objects, *self.reference, "-o", str(program)], scratch / "log")
        return program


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
    return Toolchain(
        judge=build / "bin" / name,
        folder=Path(entries[0]["directory"]),
        compiler=commands[0][: commands[0].index("-o")],
        reference=objects + shlex.split(fragments),
    )
