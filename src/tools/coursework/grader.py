"""Grades each exercise by itself, with the reference standing in for all the others."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

from functions import locate, reference_definition, replaced
from material import BUG, Assignment, Exercise, Function, Variant, reference
from project import read, write
from submissions import Submission
from toolchain import CompileError, GraderFault, Toolchain, jobs

SHOWN_ERRORS = 5


@dataclass(frozen=True)
class Verdict:
    status: str  # as in coursework/checker/verdict.hpp
    explanation: str = ""


@dataclass(frozen=True)
class Mark:
    exercise: Exercise
    verdict: Verdict

    @property
    def points(self) -> int:
        return self.exercise.points if self.verdict.status == "passed" else 0


def line_marker(source: str, place: int, path: str) -> str:
    """Makes the compiler's messages name the line of the file that was handed in."""
    line = source.count("\n", 0, place) + 1
    return f'\n#line {line} "{path}"\n'


def among_own_helpers(source: str, path: str, others: list[Function]) -> str:
    """The student's file, with the reference's definitions of the other exercises put back."""
    spans = [(span, function) for function in others if (span := locate(source, function))]
    includes = re.findall(r"^#include .*", reference(path), re.MULTILINE)
    text, done = "\n".join(includes) + line_marker(source, 0, path), 0
    for span, function in sorted(spans, key=lambda pair: pair[0].start):
        text += source[done : span.start] + reference_definition(function)
        text += line_marker(source, span.stop, path)
        done = span.stop
    return text + source[done:]


def transplanted(source: str, path: str, own: list[Function]) -> str:
    """The reference's file, with only this exercise's definitions and the includes taken over."""
    text = reference(path)
    for function in own:
        if span := locate(source, function):
            text = replaced(text, function, line_marker(source, span.start, path) + source[span])
    headers = re.findall(r'^#include *(?:<.*>|"clearhead/.*\.hpp")', source, re.MULTILINE)
    return "\n".join([*headers, text])


def first_errors(said: str) -> str:
    lines = said.splitlines()
    errors = [line for line in lines if re.search("error|undefined|multiple definition", line)]
    return "".join(f"{line[:300]}\n" for line in (errors or lines)[:SHOWN_ERRORS])


@dataclass
class Graded:
    submission: Submission
    marks: list[Mark]  # none, if it has no score. The submission's puzzles then say why


class Grader:
    def __init__(self, assignment: Assignment, toolchain: Toolchain, memory: Path | None) -> None:
        """Verdicts are kept in `memory`, so that a run that was interrupted can go on."""
        self.assignment, self.toolchain = assignment, toolchain
        self.folder = Path(tempfile.mkdtemp(prefix="clearhead-grade-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        version = hashlib.sha256(toolchain.judge.read_bytes()).hexdigest()[:16]
        self.memory = (memory or self.folder) / version

    def judge(self, exercise: str, sources: list[str], seed: int) -> Verdict:
        """Runs the exercise's checks with these files in place of the reference's."""
        case = json.dumps([exercise, seed, sources]).encode()
        known = self.memory / hashlib.sha256(case).hexdigest()
        if known.exists():
            return Verdict(*json.loads(read(known)))
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            program = self.toolchain.make_program(sources, Path(scratch), self.folder)
            command = [str(self.toolchain.judge), str(program), exercise, str(seed)]
            judged = subprocess.run(command, capture_output=True, start_new_session=True)
        if judged.returncode != 0:
            raise GraderFault(f"the judge failed: {judged.stderr.decode(errors='replace')}")
        status, _, explanation = judged.stdout.decode(errors="replace").partition("\n")
        verdict = Verdict(status, explanation)
        if "ran out of time" not in explanation:  # which the machine may have caused
            write(known, json.dumps(astuple(verdict)))
        return verdict

    def verdict(self, exercise: Exercise, sources: Mapping[str, str], variant: Variant) -> Verdict:
        # Of the suspects, only the one that was given the bug has to be handed in.
        due = [self.assignment.bug(variant).function] if exercise.id == BUG else []
        for function in exercise.functions:
            if function.path not in sources:
                if function in (due or exercise.functions):
                    return Verdict("failed", f"{function.path} was not handed in.\n")
            elif not locate(sources[function.path], function):
                return Verdict("failed", f"{function.path} does not define {function.name}.\n")
        whole, bare = [], []
        for path in (path for path in exercise.paths if path in sources):
            here = [function for function in self.assignment.functions if function.path == path]
            own = [function for function in here if function in exercise.functions]
            whole.append(among_own_helpers(sources[path], path, [f for f in here if f not in own]))
            bare.append(transplanted(sources[path], path, own))
        try:
            return self.judge(exercise.id, whole, variant.hidden)
        except CompileError as error:
            complaint = first_errors(str(error))
        try:  # the error may lie in a helper that this exercise does not need
            return self.judge(exercise.id, bare, variant.hidden)
        except CompileError:
            return Verdict("failed", f"It does not compile.\n{complaint}")

    def grade(self, work: Sequence[tuple[Submission, Variant]]) -> Iterator[Graded]:
        """In the order given, except that one for which the machine failed is tried again last."""
        exercises, pool, again = self.assignment.exercises, ThreadPoolExecutor(jobs()), []
        try:
            started = [
                [pool.submit(self.verdict, e, each.sources, variant) for e in exercises]
                if not each.puzzles
                else []
                for each, variant in work
            ]
            for (each, variant), verdicts in zip(work, started, strict=True):
                try:
                    yield Graded(each, list(map(Mark, exercises, [v.result() for v in verdicts])))
                except GraderFault:
                    again.append((each, variant))
        finally:
            pool.shutdown(cancel_futures=True)
        for each, variant in again:  # with all the memory for one compiler
            try:
                marks = [Mark(e, self.verdict(e, each.sources, variant)) for e in exercises]
            except GraderFault as fault:
                each.puzzles.append(f"{fault}, which is no fault of the student's")
                marks = []
            yield Graded(each, marks)
