"""Runs a student's program on one exercise's checks, within limits, and reads its verdict."""

import contextlib
import os
import re
import secrets
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from confinement import bare_environment
from toolchain import GraderFault

# As in coursework/checker/supervise.cpp: 4 s of processor time, 1 GB of memory, 4 MB of output.
LIMITED = (
    'ulimit -S -t 4; ulimit -H -t 5; ulimit -v 1048576; ulimit -f 8192; ulimit -c 0; exec "$0"'
)
WAITING_SECONDS, NAPS_A_SECOND = 8, 100
SHOWN_OUTPUT = 1500  # bytes


@dataclass(frozen=True)
class Verdict:
    status: str  # as in coursework/checker/verdict.hpp
    explanation: str = ""
    own_words: str = ""  # what the student's code printed or threw


def wait_and_kill(process: subprocess.Popen[bytes]) -> int:
    """Time is counted in naps, so that a busy or suspended machine costs the student nothing."""
    try:
        for _ in range(WAITING_SECONDS * NAPS_A_SECOND):
            if process.poll() is not None:
                break
            time.sleep(1 / NAPS_A_SECOND)
    finally:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.wait()


def why_unfinished(status: int) -> str:
    number = -status if status < 0 else status - 128  # which is how bubblewrap passes a signal on
    if number in (signal.SIGXCPU, signal.SIGKILL):
        return "It ran out of time. Look for a loop that never ends.\n"
    if number == signal.SIGXFSZ:
        return "It printed too much. Look for a loop that never ends.\n"
    if 0 < number < 32:
        advice = "Look for an index out of range, a missing return or endless recursion."
        return f"It crashed ({signal.strsignal(number)}). {advice}\n"
    return f"It called exit({status}) before the checks were over.\n"


def verdict_from(report: str, password: str, status: int, output: str) -> Verdict:
    """Each of the harness's reports stands between two passwords, and the last one counts."""
    reports = re.findall(f"{password}([a-z ]+)\n(.*?){password}", report, re.DOTALL)
    if not reports:
        raise GraderFault(f"the checks did not start (status {status})")
    state, explanation = reports[-1]
    if state == "running":
        state, explanation = "failed", explanation + why_unfinished(status)
    if state != "failed":
        return Verdict(state)
    ours, stopped, thrown = explanation.partition("It stopped with an error: ")
    ours += "It stopped with an error.\n" * bool(stopped)
    return Verdict(state, ours, thrown + f"It printed:\n{output.rstrip()}\n" * bool(output))


def judge(command: list[str], scratch: Path, exercise: str, seed: int) -> Verdict:
    """`command` starts the program, which was linked with harness.cpp."""
    password = secrets.token_hex(16)
    with tempfile.TemporaryFile() as report, tempfile.TemporaryFile() as output:
        order, sender = os.pipe()
        os.write(sender, f"{password} {exercise} {seed} {report.fileno()}\n".encode())
        os.close(sender)
        process = subprocess.Popen(
            command,
            cwd=scratch,
            env=bare_environment(scratch),
            stdin=order,
            stdout=output,
            stderr=output,
            pass_fds=[report.fileno()],
            start_new_session=True,
        )
        os.close(order)
        status = wait_and_kill(process)
        report.seek(0)
        output.seek(0)
        said, printed = (
            b.decode(errors="replace") for b in (report.read(), output.read(SHOWN_OUTPUT))
        )
    return verdict_from(said, password, status, printed)
