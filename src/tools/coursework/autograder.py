"""Packs the grader as an autograder for Gradescope, which gradescope.py then runs there."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from course import Course
from material import ROOT, Assignment
from pinning import MATERIAL, PROJECT, RECORD, files_in
from project import BookError, read, write_bytes

GRADER = ("src/tools/book/*.py", "src/tools/coursework/*.py", "src/tools/coursework/*.cpp")
LIBRARIES = {
    "xtensor": "xtensor",
    "xtl": "xtl",
    "xsimd": "xsimd",
    "fmt": "fmt",
    "nlohmann_json": "nlohmann",
    "CLI11": "CLI",
}


def headers() -> dict[str, bytes]:
    """This machine's header-only libraries, so that those on Gradescope's image do not matter."""
    with tempfile.TemporaryDirectory() as build:
        options = os.environ.get("CLEARHEAD_CMAKE_ARGS", "")
        options += " -DCLEARHEAD_PLAIN=ON -DCLEARHEAD_BOOK=OFF"
        settings = {"CLEARHEAD_BUILD": build, "CLEARHEAD_CMAKE_ARGS": options}
        command = [str(ROOT / "run"), "build", "rebuild_cache"]
        if subprocess.run(command, env=os.environ | settings, stdout=sys.stderr).returncode:
            raise BookError("the libraries that go into the autograder were not found")
        places = dict(
            re.findall(r"^(\w+)_HEADERS:PATH=(.*)", read(Path(build, "CMakeCache.txt")), re.M)
        )
    return {
        f"include/{name}": data
        for library, folder in LIBRARIES.items()
        for name, data in files_in(Path(places[library]), f"{folder}/**/*").items()
    }


def write_autograder(
    assignment: Assignment, file: Path, course: Course | None, seed: int, visibility: str
) -> None:
    if file.suffix.lower() != ".zip" or file.is_dir():
        raise BookError(f"{file} must be the name of a .zip file")
    if file.exists() and not (zipfile.is_zipfile(file) and b"run_autograder" in file.read_bytes()):
        raise BookError(f"{file} exists and is no autograder; name another")
    files = files_in(PROJECT, *GRADER) | files_in(ROOT, *MATERIAL) | headers()
    files |= files_in(PROJECT / "coursework/gradescope", "*")
    settings = {"assignment": assignment.number, "seed": seed, "visibility": visibility}
    files["settings.json"] = json.dumps(settings).encode()
    if course:
        files[RECORD] = course.as_json().encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    write_bytes(file, packed.getvalue())
    print(f"Upload {file} to Gradescope." + " It holds the class's secret." * bool(course))
