"""A class is marked by the material that set it, of which its folder keeps a copy.

The material is the questions, the checks and the library. The grader itself is always today's, so
it must go on working with each released version of the two modules in MODULES.
"""

import hashlib
import io
import json
import lzma
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from project import BookError, read, write_bytes

PROJECT = Path(__file__).resolve().parents[3]
RECORD, ARCHIVE = "teacher/class.json", "teacher/material.tar.xz"
# A class of format 1 has no copy. It was set by the release b1a4008, whose material this is.
FIRST_ARCHIVE = Path(__file__).with_name("class-format-1.tar.xz")
MODULES = ("src/tools/coursework/material.py", "src/tools/coursework/arithmetic.py")
MATERIAL = (
    *("CMakeLists.txt", "LICENSE", "run", "environment.yml", "cmake/*", "scripts/*.sh"),
    *("src/CMakeLists.txt", "src/clearhead/**/*", "src/program/*", "coursework/**/*"),
    *("chapters/12-*/*.?pp", *MODULES),
)

Files = dict[str, bytes]


def files_in(folder: Path, *patterns: str) -> Files:
    found = sorted(file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    names = [file.relative_to(folder).as_posix() for file in found]
    return {name: (folder / name).read_bytes() for name in names if "__pycache__" not in name}


def digest(files: Files) -> str:
    hashes = [(name, hashlib.sha256(data).hexdigest()) for name, data in sorted(files.items())]
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:16]


def pack(files: Files, archive: Path) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as tar:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    write_bytes(archive, packed.getvalue())


def unpack(archive: Path) -> Files:
    try:
        with tarfile.open(archive, "r:xz") as tar:
            files = {
                m.name: file.read() for m in tar if m.isfile() and (file := tar.extractfile(m))
            }
    except (OSError, EOFError, tarfile.TarError, lzma.LZMAError) as error:
        raise BookError(f"{archive} is missing or damaged, and marking needs it") from error
    if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in files):
        raise BookError(f"{archive} is damaged")
    return files


def material_of(folder: Path) -> Files:
    try:
        record = json.loads(read(folder / RECORD))
        if record["format"] == 1:
            return unpack(FIRST_ARCHIVE)
        if record["format"] != 2:
            raise BookError(f"{folder / RECORD} is from a later version of Clearhead")
        files = unpack(folder / ARCHIVE)
        if digest(files) != record["material"]:
            raise BookError(f"{folder / ARCHIVE} is not the one that this class was set with")
    except (ValueError, KeyError, TypeError) as error:
        raise BookError(f"{folder / RECORD} is damaged") from error
    return files


def use_material_of(folder: Path, build: Path) -> Path:
    """Makes `import material` find the class's own, and returns the folder to build it in."""
    if not (folder / RECORD).is_file():
        return build
    files = material_of(folder)
    if digest(files) == digest(files_in(PROJECT, *MATERIAL)):
        return build
    root = build / "classes" / digest(files)
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=root.parent))
        for name, data in files.items():
            write_bytes(draft / name, data)
        (draft / "run").chmod(0o755)
        draft.rename(root)
    sys.path.insert(0, str((root / MODULES[0]).parent))
    return root / "build"
