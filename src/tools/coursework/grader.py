"""Grades each exercise by itself, with the reference standing in for all the others."""

import hashlib
import json
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from confinement import Confinement
from functions import locate, reference_definition, replaced
from judging import LIMITED, Verdict, judge
from material import BUG, Assignment, Exercise, Function, Variant, reference
from project import read, write
from submissions import Submission
from toolchain import HARNESS, CompileError, GraderFault, Meddling, Toolchain, Workshop, jobs

SHOWN_ERRORS = 5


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
    headers = re.findall(r'^#include *(?:<.*>|".*\.hpp")', source, re.MULTILINE)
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
    def __init__(
        self,
        assignment: Assignment,
        toolchain: Toolchain,
        memory: Path | None,
        confinement: Confinement,
    ) -> None:
        """Verdicts are kept in `memory`, so that a run that was interrupted can go on."""
        self.assignment, self.toolchain = assignment, toolchain
        self.folder = Path(tempfile.mkdtemp(prefix="clearhead-grade-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.workshop = Workshop(toolchain, confinement, self.folder)
        version = hashlib.sha256(toolchain.judge.read_bytes() + HARNESS.read_bytes()).hexdigest()
        self.memory = (memory or self.folder) / version[:16]

    def judge(self, exercise: str, sources: dict[str, str], seed: int) -> Verdict:
        """Runs the exercise's checks with these files in place of the reference's."""
        case = json.dumps([exercise, seed, sources]).encode()
        known = self.memory / hashlib.sha256(case).hexdigest()
        if known.exists():
            return Verdict(*json.loads(read(known)))
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            self.workshop.make_program(sources, scratch / "program")
            command = self.workshop.confined(
                ["sh", "-c", LIMITED, f"{name}/program"], scratch, scratch
            )
            verdict = judge(command, scratch, exercise, seed)
        if "ran out of time" not in verdict.explanation:  # which the machine may have caused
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
        whole, bare = {}, {}
        for path in (path for path in exercise.paths if path in sources):
            here = [function for function in self.assignment.functions if function.path == path]
            own = [function for function in here if function in exercise.functions]
            whole[path] = among_own_helpers(sources[path], path, [f for f in here if f not in own])
            bare[path] = transplanted(sources[path], path, own)
        try:
            verdict = self.judge(exercise.id, whole, variant.hidden)
        except CompileError as error:
            try:  # the error may lie in a helper that this exercise does not need
                verdict = self.judge(exercise.id, bare, variant.hidden)
            except CompileError:
                self.require_students_fault(exercise, str(error))
                return Verdict("failed", f"It does not compile.\n{first_errors(str(error))}")
        # What the code prints or throws could carry the hidden checks' inputs to its author.
        return replace(verdict, own_words="") if variant.marked else verdict

    def require_students_fault(self, exercise: Exercise, complaint: str) -> None:
        """The code may compile on the student's machine, or nothing may compile on this one."""
        if missing := re.search(r"error: (.+): No such file|'(.+)' file not found", complaint):
            raise GraderFault(f"it includes {missing[1] or missing[2]}, which is not here")
        try:
            self.judge(exercise.id, {path: reference(path) for path in exercise.paths}, 1)
        except CompileError as error:
            raise GraderFault(
                f"the reference does not compile: {first_errors(str(error))}"
            ) from None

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
                except (GraderFault, Meddling):
                    again.append((each, variant))
        finally:
            pool.shutdown(cancel_futures=True)
        for each, variant in again:  # with all the memory for one compiler
            try:
                marks = [Mark(e, self.verdict(e, each.sources, variant)) for e in exercises]
            except (GraderFault, Meddling) as fault:
                each.puzzles.append(str(fault))
                marks = []
            yield Graded(each, marks)
