"""Builds and grades assignments: those that $ASSIGNMENTS numbers, or else the first."""

import json
import os
import re
from pathlib import Path
from unittest import mock

from support import (
    ALL,
    BUILD,
    ROOT,
    SEED,
    VARIANT,
    WithScratch,
    grader_for,
    run,
    solutions,
    submission_at,
)

# isort: split
from arithmetic import matrix
from confinement import Confinement
from functions import with_fault, with_stub
from grader import Grader
from material import Assignment, Fault, Variant, practice, reference

CHOSEN = [each for each in ALL if str(each.number) in os.environ.get("ASSIGNMENTS", "1").split()]

# Every handout is built in one folder, without optimisation, so only what differs is compiled.
DESK = BUILD / "handout-desk"
TINY_RUN = "--steps 2 --layers 1 --d-model 8 --d-ff 8 --vocabulary 300 --threads 1"


def at_desk(assignment: Assignment) -> dict[str, str]:
    """A plain handout builds its command in the folder `full`, which the others then share."""
    return {
        "CLEARHEAD_BUILD": str(BUILD / "handout-build" / ("" if assignment.is_plain else "full")),
        "CLEARHEAD_CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=None -DCLEARHEAD_WERROR=ON",
    }


def put_on_desk(name: Path | str, data: bytes) -> None:
    path = DESK / name
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def move_to_desk(handout: Path) -> None:
    names = {path.relative_to(handout) for path in handout.rglob("*") if path.is_file()}
    for path in list(DESK.rglob("*")):
        if path.is_file() and path.relative_to(DESK) not in names:
            path.unlink()
    for name in names:
        put_on_desk(name, (handout / name).read_bytes())
        (DESK / name).chmod((handout / name).stat().st_mode)


class Handouts(WithScratch):
    def test_compiles_and_scores_nothing_until_it_is_solved(self) -> None:
        for assignment in CHOSEN:
            with self.subTest(assignment.folder.name):
                handout = self.scratch / assignment.folder.name
                self.succeed(ROOT, "handout", assignment.number, handout, "--seed", SEED)
                move_to_desk(handout)
                self.check_untouched(assignment)
                for path, text in solutions(assignment).items():
                    put_on_desk(path, text.encode())
                self.check_solved(assignment)
                if assignment.number == 1:
                    self.check_cancelling_mistakes(assignment)

    def check_untouched(self, assignment: Assignment) -> None:
        self.succeed(DESK, "build", **at_desk(assignment))
        status, output = run(DESK, "check", **at_desk(assignment))
        self.assertEqual(status, 1, output)
        self.assertRegex(
            output, rf"\n0 of \d+ points.*\nNext: write {re.escape(assignment.functions[0].name)}"
        )
        for exercise in assignment.stubs:
            self.assertRegex(output, f"{exercise.id} +not started")
        [graded] = grader_for(assignment.number).grade([(submission_at(assignment, DESK), VARIANT)])
        statuses = [mark.verdict.status for mark in graded.marks]
        self.assertEqual(statuses, ["not started"] * len(assignment.stubs) + ["failed"])

    def check_cancelling_mistakes(self, assignment: Assignment) -> None:
        """The division is in attend and not in attention_scores, so attend's results are right."""
        path = "src/clearhead/ops/attention.cpp"
        text = reference(path).replace("scores /= std::sqrt(d_k);", "scores /= d_k / d_k;")
        text = text.replace(
            "hide(attention_scores(q, k)",
            "hide(attention_scores(q, k) / std::sqrt(Real(k.columns()))",
        )
        put_on_desk(path, text.encode())
        output = run(DESK, "check", **at_desk(assignment))[1]
        self.assertRegex(output, r"attend +waiting +0/10  until scores passes")
        self.assertIn("Next: mend attention_scores", output)
        self.assertIn("with a correct scores in place", self.succeed(ROOT, "grade", 1, DESK))

    def check_solved(self, assignment: Assignment) -> None:
        self.assertIn(
            "Next: fill in answers.md", self.succeed(DESK, "check", **at_desk(assignment))
        )
        english = self.succeed(
            DESK, "clearhead", "translate", text="Ein Hund rennt.", **at_desk(assignment)
        )
        self.assertIn("A dog", english)
        model = self.scratch / f"model-{assignment.number}"
        self.succeed(
            DESK, "clearhead", "train", "--out", model, *TINY_RUN.split(), **at_desk(assignment)
        )
        self.succeed(DESK, "hand-in")
        results = self.scratch / "results.json"
        report = self.succeed(
            ROOT, "grade", assignment.number, DESK / "hand-in.zip", "--json", results
        )
        marks = [
            (t["name"], t["score"], t["max_score"])
            for t in json.loads(results.read_text())["tests"]
        ]
        self.assertEqual(marks, [(e.id, e.points, e.points) for e in assignment.exercises], report)


class Checks(WithScratch):
    def failure(self, assignment: Assignment, exercise: str, fault: Fault) -> str:
        """What the student's own checks say of this fault, which they must catch."""
        source = with_fault(reference(fault.function.path), fault)
        verdict = grader_for(assignment.number).judge(exercise, {fault.function.path: source}, SEED)
        self.assertEqual(verdict.status, "failed")
        self.assertIn("(checks.cpp:", verdict.explanation)
        return verdict.explanation

    def test_each_stub_alone_fails(self) -> None:
        for assignment in CHOSEN:
            for exercise in assignment.stubs:
                for function in exercise.functions:
                    with self.subTest(function.name):
                        source = with_stub(reference(function.path), function, exercise.id)
                        verdict = grader_for(assignment.number).judge(
                            exercise.id, {function.path: source}, SEED
                        )
                        self.assertEqual(verdict.status, "not started", verdict.explanation)

    def test_each_planted_bug_alone_fails(self) -> None:
        for assignment in CHOSEN:
            for bug in assignment.bugs:
                with self.subTest(bug.name):
                    self.failure(assignment, assignment.hunt.id, bug)

    def test_each_classic_mistake_is_named(self) -> None:
        for assignment in CHOSEN:
            for exercise in assignment.stubs:
                for mistake in exercise.mistakes:
                    with self.subTest(mistake.name):
                        said = self.failure(assignment, exercise.id, mistake)
                        self.assertRegex(said, f"Likely cause: .*{mistake.symptom}")

    def test_the_library_agrees_with_the_answer_key(self) -> None:
        for assignment in CHOSEN:
            with self.subTest(assignment.folder.name):
                # These are checks, so unlike a student's code they may use the checker.
                grader = Grader(
                    assignment, grader_for(assignment.number).toolchain, None, Confinement()
                )
                with mock.patch("toolchain.CHECKERS_NAMES", b"no such name"):
                    verdict = grader.judge("key", {"key.cpp": key_checks(assignment)}, SEED)
                self.assertEqual(verdict.status, "passed", verdict.explanation)


def key_checks(assignment: Assignment) -> str:
    """A check for each pencil question of several seeds, as C++."""
    checks = "".join(file.read_text() for file in assignment.folder.glob("*.?pp"))
    lines = re.findall(r'#include "clearhead/.*', checks)
    lines += ['#include "checker/check.hpp"', '#include "clearhead/ops/softmax.hpp"']
    lines += ["using namespace clearhead;", "using namespace clearhead::coursework;"]
    marked = [Variant(f"secret {number}", 0, 0, marked=True) for number in range(4)]
    for seed, variant in enumerate([*map(practice, range(4)), *marked]):
        for number, question in enumerate(assignment.pencil(variant), start=1):
            lines.append(f"""CHECK_EXERCISE("key", "P{number} of seed {seed}") {{
                const Matrix computed = []() -> Matrix {{ {question.by_library} }}();
                const Matrix key = {matrix(question.answer)};
                expect("The answer", computed, key);
                expect("The gap, even for a large answer", computed - key, 0 * key);
            }}""")
    return "\n".join(lines)
