"""Runs a compiler or a student's program so that it sees little of the machine, and no network."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from project import BookError

SYSTEM = ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
MACOS = ["/usr", "/bin", "/System", "/Library/Developer", "/Applications/Xcode.app", "/dev"]
MACOS += ["/private/var/db", "/private/var/select", "/opt/homebrew"]


@dataclass(frozen=True)
class View:
    """What a command may see, besides the system's programs and libraries."""

    scratch: Path  # the only folder that it may write in
    readable: Sequence[Path]
    working_folder: Path
    source: Path  # the library, of which it may read only the headers,
    headers: Path  # and a copy that has nothing else


class Confinement:
    """None at all, for a machine that is thrown away afterwards."""

    def wrap(self, command: list[str], view: View) -> list[str]:
        return command


@dataclass
class Private(Confinement):
    hidden: Sequence[Path]  # what must never come into view

    def visible(self, system: list[str], view: View) -> list[Path]:
        paths = [*map(Path, system), *view.readable]
        for secret in self.hidden:
            if found := [path for path in paths if secret.is_relative_to(path.resolve())]:
                raise BookError(
                    f"the compiler needs {found[0]}, so {secret} cannot be hidden there"
                )
        return paths


class Bubblewrap(Private):
    def wrap(self, command: list[str], view: View) -> list[str]:
        words = [
            "bwrap",
            "--unshare-all",
            "--die-with-parent",
            "--cap-drop",
            "ALL",
            "--dev",
            "/dev",
        ]
        for path in self.visible([*SYSTEM, "/proc/cpuinfo"], view):  # which -march=native may read
            words += ["--ro-bind-try", str(path), str(path)]
        words += ["--ro-bind", str(view.headers), str(view.source)]
        words += ["--bind", str(view.scratch), str(view.scratch)]
        words += ["--dir", str(view.working_folder), "--chdir", str(view.working_folder)]
        return [*words, "--remount-ro", "/", "--remount-ro", "/dev", "--", *command]


class Seatbelt(Private):
    """macOS's sandbox-exec. This has not been run on a Mac."""

    def wrap(self, command: list[str], view: View) -> list[str]:
        def within(path: Path) -> str:
            return f"(subpath {json.dumps(str(path.resolve()), ensure_ascii=False)})"

        profile = f"""(version 1) (deny default)
            (allow process-exec process-fork sysctl-read file-read-metadata)
            (allow file-read* (literal "/") {" ".join(map(within, self.visible(MACOS, view)))})
            (allow file-read* (require-all {within(view.source)} (regex #"[.]hpp$")))
            (allow file-read* file-write* {within(view.scratch)} (literal "/dev/null"))"""
        return ["sandbox-exec", "-p", profile, *command]


def confinement_for(disposable: bool, private: Sequence[Path]) -> Confinement:
    """Refuses to go on where there is none to be had."""
    if disposable:
        return Confinement()
    hidden = [path.resolve() for path in (Path.home(), *private)]
    if sys.platform == "darwin":
        chosen: Confinement = Seatbelt(hidden)
        trial = ["sandbox-exec", "-p", "(version 1) (allow default)", "true"]
    else:
        chosen = Bubblewrap(hidden)
        trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "true"]
    cause = f"{trial[0]} is not installed"
    if shutil.which(trial[0]):
        tried = subprocess.run(trial, capture_output=True, text=True)
        if tried.returncode == 0:
            return chosen
        cause = tried.stderr.strip()
    raise BookError(
        f"students' code cannot be confined here ({cause}). Install the package bubblewrap, and"
        " allow it user namespaces, as docs/marking.md explains. On a machine that holds nothing"
        " that matters, add --disposable"
    )


def bare_environment(scratch: Path) -> dict[str, str]:
    """The teacher's own may hold passwords. Further threads would each reserve a large buffer."""
    kept = {name: os.environ[name] for name in ("PATH", "SDKROOT") if name in os.environ}
    return kept | {"LC_ALL": "C", "TMPDIR": str(scratch), "OPENBLAS_NUM_THREADS": "1"}
