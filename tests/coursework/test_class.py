"""The whole round, from a roster to a gradebook."""

import os
import shutil
import zipfile
from dataclasses import replace

from classroom import WithClass, rows_of
from support import FIRST, ROOT, VARIANT, WithScratch, grader_for, run, solutions, zipped

# isort: split
from confinement import Confinement
from grader import Grader
from submissions import Submission

NAMES = ["Zoë One", "=Two <i>", "Three", "Four", "Five", "Six"]


class Setting(WithClass):
    def test_nothing_that_students_get_holds_the_secret_or_can_be_made_again(self) -> None:
        course = self.set_class(NAMES)
        with zipfile.ZipFile(self.folder / "handout.zip") as archive:
            given = [archive.read(name) for name in archive.namelist()]
        sheets = [sheet.read_bytes() for sheet in sorted(self.folder.glob("sheets/*"))]
        variant = course.variant(course.students[0])
        for secret in (course.secret, variant.numbers, str(variant.hidden)):
            self.assertFalse(any(secret.encode() in data for data in given + sheets))
        self.assertEqual(len({sheet.partition(b"## P1")[2] for sheet in sheets}), len(NAMES))

        self.set_class([*NAMES, "A latecomer"])
        self.assertLess(set(sheets), {sheet.read_bytes() for sheet in self.folder.glob("sheets/*")})
        shutil.rmtree(self.folder)
        other = self.set_class(NAMES)
        self.assertNotEqual(FIRST.pencil(other.variant(other.students[0])), FIRST.pencil(variant))

    def test_an_exam_is_made_once_and_its_paper_has_no_answers(self) -> None:
        self.succeed(ROOT, "exam", self.scratch, "--assignments", 1, 4)
        paper, key = ((self.scratch / f"{name}.html").read_text() for name in ("paper", "key"))
        self.assertEqual((paper.count("<h2>Question"), key.count("<strong>Answer: ")), (6, 6))
        self.assertNotRegex(paper, r"Answer: |\$|\\text")
        self.assertIn("exists", run(ROOT, "exam", self.scratch)[1])


class Marking(WithClass):
    def test_from_moodles_export_to_its_worksheet(self) -> None:
        one, two, three, four, five, _ = self.set_class(NAMES).students
        outside = "../" * 9 + f"{self.scratch}/escaped.pdf"
        handed_in = {
            one: {"hand-in.zip": zipped(self.work(one) | {f"report/{outside}": "%PDF"})},
            two: self.work(two, "wrong-axis"),
            three: self.work(three, "wrong-axis") | {"answers.md": self.answers(three, one)},
            four: {"work.7z": "?"},
            five: solutions(FIRST) | {"answers.pdf": "%PDF"},
            replace(five, id="99", name="Stranger"): self.work(five),
        }
        export = self.put_zip(
            "export.zip",
            {
                f"{student.name}_{student.id}_assignsubmission_file/{name}": data
                for student, files in handed_in.items()
                for name, data in files.items()
            },
        )
        command = (ROOT, "grade", 1, export, "--class", self.folder)
        said, results = self.succeed(*command), self.folder / "results"

        self.assertEqual(self.totals(), {"Zoë One": 75, "'=Two <i>": 60, "Three": 45, "Five": 60})
        for line in [
            "2  softmax: the softmax runs over the wrong axis",
            "Four: no score for the code: work.7z",
            "Stranger 99",
            "Five: P1 needs",
        ]:
            self.assertIn(line, said)
        self.assertRegex(said, r"Not found.*:\s+Six")
        self.assertIn("wrong axis", rows_of(results / "marks.csv")[1]["notes"])
        self.assertIn("wrong axis", next(results.glob("feedback/Three_3_*")).read_text())
        page = (results / "marking.html").read_text()
        self.assertEqual(page.count("&lt;script&gt;bug()"), 3)
        self.assertNotRegex(page, "<script|Two <i>")
        self.assertFalse((self.scratch / "escaped.pdf").exists())

        self.enter(one, W1="7,5", W2=0, W3=0)
        self.enter(four, code=50, P1=0, P2=0, P3=0, W1=0, W2=0, W3=0)
        (results / "marks.csv").write_text("my own notes")
        self.succeed(*command)
        self.assertEqual(self.gradebook(), {"Participant 1": 82.5, "Participant 4": 50})
        self.assertEqual(next(results.glob("marks-edited-*")).read_text(), "my own notes")


class Machine(WithScratch):
    def grader(self, script: str) -> Grader:
        """One whose compiler runs this script first."""
        toolchain = grader_for(1).toolchain
        compiler = self.put("compiler", f'#!/bin/sh\n{script}\nexec {toolchain.compiler[0]} "$@"\n')
        os.chmod(compiler, 0o755)
        toolchain = replace(toolchain, compiler=[str(compiler), *toolchain.compiler[1:]])
        return Grader(FIRST, toolchain, self.scratch / "verdicts", Confinement())

    def points(self, script: str) -> list[int]:
        [graded] = self.grader(script).grade([(Submission("", solutions(FIRST)), VARIANT)])
        return [mark.points for mark in graded.marks]

    def test_a_killed_compiler_gives_no_score_and_a_later_run_goes_on(self) -> None:
        out_of_memory = "echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1"
        full_marks = [exercise.points for exercise in FIRST.exercises]
        self.assertEqual(self.points("kill -9 $$"), [])
        self.assertEqual(self.points(out_of_memory), [])
        self.assertEqual(self.points(f"mkdir '{self.scratch}/once' && kill -9 $$"), full_marks)
        self.assertEqual(self.points("kill -9 $$"), full_marks)  # since nothing is left to compile
