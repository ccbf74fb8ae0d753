"""What the coursework's tests share. Importing it makes the tool's modules importable."""

import io
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "src/tools/coursework"))
sys.path.append(str(Path(__file__).resolve().parents[2] / "src/tools/book"))

from archives import listing
from confinement import confinement_for
from grader import Grader
from material import ROOT, Assignment, assignment_files, load_assignment, practice, reference
from submissions import Submission, read_submission
from toolchain import prepare_toolchain

BUILD = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build")).resolve()
ALL = [load_assignment(number) for number in assignment_files()]
FIRST = ALL[0]
SEED = 1
VARIANT = practice(SEED)


@cache
def grader_for(number: int) -> Grader:
    assignment = load_assignment(number)
    return Grader(
        assignment, prepare_toolchain(assignment, BUILD), None, confinement_for(False, [])
    )


def submission_at(assignment: Assignment, place: Path) -> Submission:
    return read_submission(assignment, place.name, listing(place))


def solutions(assignment: Assignment) -> dict[str, str]:
    return {path: reference(path) for path in assignment.paths}


def zipped(files: dict[str, str | bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return packed.getvalue()


def run(project: Path, *arguments: object, text: str = "", **settings: str) -> tuple[int, str]:
    """The status of a project's ./run, and all that it printed."""
    result = subprocess.run(
        [project / "run", *map(str, arguments)],
        env=os.environ | settings,
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return result.returncode, result.stdout


class WithScratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="course work ")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()

    def put(self, name: str, contents: str | bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def put_zip(self, name: str, files: dict[str, str | bytes]) -> Path:
        return self.put(name, zipped(files))

    def succeed(self, project: Path, *arguments: object, **settings: str) -> str:
        status, output = run(project, *arguments, **settings)
        self.assertEqual(status, 0, output)
        return output
