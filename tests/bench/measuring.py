"""Running a contestant, reading its figures, and taking turns."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BIN = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build")) / "bin"
PEER_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "4000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}


@dataclass
class Result:
    figure: float
    remark: str


def run_apart(
    *command: object, stdin: bytes = b"", env: dict[str, str] | None = None
) -> tuple[str, str]:
    """Standard output and standard error."""
    words = list(map(str, command))
    result = subprocess.run(words, input=stdin, capture_output=True, env=os.environ | (env or {}))
    if result.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{result.stderr.decode()}")
    return result.stdout.decode(), result.stderr.decode()


def run(*command: object, stdin: bytes = b"") -> str:
    return "".join(run_apart(*command, stdin=stdin))


def run_peer(script: str, *flags: object, stdin: bytes = b"") -> tuple[str, str]:
    return run_apart(sys.executable, HERE / script, *flags, stdin=stdin, env=PEER_MALLOC)


def model_folder(name: str) -> str:
    return run(ROOT / "run", "model", name).splitlines()[0]


def number(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[-1])


def in_turns(
    rounds: int, headings: tuple[str, str], contestants: dict[str, Callable[[int], Result]]
) -> list[float]:
    """Calls each with the round's number, from 1. Prints the medians, and returns them."""
    results = [[measure(turn + 1) for measure in contestants.values()] for turn in range(rounds)]
    print(f"| Median of {rounds} | {headings[0]} | Range | {headings[1]} |\n|---|---|---|---|")
    medians = []
    for name, runs in zip(contestants, zip(*results, strict=True), strict=True):
        ranked = sorted(runs, key=lambda one: one.figure)
        medians.append(median(one.figure for one in runs))
        shape = ",.0f" if medians[-1] >= 100 else ".1f" if medians[-1] >= 10 else ".2f"
        spread = f"{ranked[0].figure:{shape}}-{ranked[-1].figure:{shape}}"
        print(f"| {name} | {medians[-1]:{shape}} | {spread} | {ranked[rounds // 2].remark} |")
    return medians
