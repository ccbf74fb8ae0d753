"""From an export to a gradebook, with the slips that people make. The names are placeholders.

Nothing is compiled: here all code passes, and earns 60 points. Right pencil answers earn 15.
"""

import contextlib
import io
import json
import re
import unittest
import zipfile
from datetime import datetime
from importlib.util import find_spec

from classroom import WithClass, rows_of
from support import FIRST, WithScratch

# isort: split
from exports import read_work
from grader import Graded, Mark
from judging import Verdict
from marking import mark_class
from project import BookError
from results import as_gradescope
from roster import Person, read_roster
from submissions import Submission

PLAIN = "Name,ID\nAnn One,007\nBo Two,43\nCy Three,9\n"
WRITTEN = {"W1": 5, "W2": 5, "W3": 5}


class Lenient:
    assignment = FIRST

    def grade(self, jobs):
        for submission, _ in jobs:
            marks = [Mark(exercise, Verdict("passed")) for exercise in FIRST.exercises]
            yield Graded(submission, [] if submission.puzzles else marks)


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/"


class WithMarks(WithClass):
    def mark(self, handed_in):
        """`handed_in` has files by what their names start with. Returns the summary."""
        files = {
            start + name.rpartition("/")[2]: text
            for start, work in handed_in.items()
            for name, text in work.items()
        }
        export, said = read_work(FIRST, self.put_zip("export.zip", files), True), io.StringIO()
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(io.StringIO()):
            mark_class(Lenient(), self.course, export, self.folder)
        return said.getvalue()

    def to_look_at(self, handed_in):
        return self.mark(handed_in).partition("To look at:")[2].partition("\n\n")[0]


class Whose(WithMarks):
    def test_a_sheet_does_not_overrule_a_name(self):
        ann, bo, _ = self.set_from(PLAIN).students
        doubts = self.to_look_at({moodle("Ann One", 1): self.work(bo)})
        self.assertEqual(self.totals(), {ann.name: 60})
        self.assertRegex(doubts, "Ann One: P1 .*another student's sheet")

    def test_a_groups_id_is_nobodys(self):
        ann, _, cy = self.set_class(["Ann One", "Bo Two", "Cy Three"]).students
        team = {moodle("Team A", 2): self.work(ann)}
        self.assertIn("Team A 2", self.to_look_at(team))
        self.assertEqual(self.totals(), {})
        (self.results / "whose.csv").write_text("submission,students\nTeam A 2,Ann One + Cy Three")
        self.mark(team)
        self.assertEqual(self.totals(), {ann.name: 75, cy.name: 60})

    def test_a_roster_may_name_the_groups(self):
        roster = "Student,ID,Section,Group\nAnn One,1,A,Team A\nBo Two,2,A,B\nCy Three,3,A,Team A"
        ann = self.set_from(roster).students[0]
        self.assertRegex(self.mark({"teama_2_900_": self.work(ann)}), r"handed in:\s+Bo Two\n\n")
        self.assertEqual(self.totals().keys(), {"Ann One", "Cy Three"})

    def test_canvas_group_members_are_not_called_absent(self):
        ann = self.set_from("Student,ID,Section\nAnn One,1,A\nBo Two,2,A").students[0]
        self.assertNotIn("Nothing handed in", self.mark({"teama_1_900_": self.work(ann)}))

    def test_a_worksheet_of_another_assignment(self):
        ann, bo = self.set_class(["Ann One", "Bo Two"]).students
        export = {moodle("Ann One", 2): self.work(ann), moodle("Bo Two", 12): self.work(bo)}
        self.mark(export)
        self.assertEqual(self.totals(), {"Ann One": 75, "Bo Two": 75})
        sheets = sorted(sheet.read_bytes() for sheet in self.folder.glob("sheets/*"))
        self.set_from("Identifier,Full name\nParticipant 2,Ann One\nParticipant 12,Bo Two")
        self.assertEqual(sorted(s.read_bytes() for s in self.folder.glob("sheets/*")), sheets)
        self.enter(ann, **WRITTEN)
        self.mark(export)
        self.assertEqual(self.gradebook(), {"Participant 2": 90})

    def test_work_without_a_name_is_known_by_its_sheet_and_listed(self):
        ann = self.set_from("Student,ID,Section\nAnn One,1,A\nBo Two,2,A").students[0]
        self.assertIn("its sheet alone", self.to_look_at({"anon_aB3xZ_9002_": self.work(ann)}))
        self.assertEqual(self.totals(), {"Ann One": 75})

    def test_namesakes_are_told_apart(self):
        one, two = self.set_class(["Ann One", "Ann One"]).students
        self.mark({moodle("Ann One", s.id): self.work(s) for s in (one, two)})
        for student in (one, two):
            self.assertIn(f"Ann One ({student.email})", (self.results / "marking.html").read_text())

    def test_an_id_that_lost_its_zeros_is_not_enrolled_twice(self):
        before = self.set_from(PLAIN).students
        after = self.set_from(PLAIN.replace("007", "7") + "Di Four,10\n").students
        self.assertEqual([s.key for s in after], [*(s.key for s in before), "10"])


class Marks(WithMarks):
    def setUp(self):
        super().setUp()
        self.ann, self.bo, self.cy = self.set_class(["Ann One", "Bo Two", "Cy Three"]).students
        self.export = {moodle(s.name, s.id): self.work(s) for s in (self.ann, self.bo)}

    def feedback(self, student):
        return next(self.results.glob(f"feedback/{student.name}*")).read_text()

    def test_nothing_looks_final_before_the_written_part_is_marked(self):
        self.mark(self.export)
        self.assertEqual(self.gradebook(), {})
        self.assertIn("NOT FINAL", self.feedback(self.ann))
        self.enter(self.ann, **WRITTEN, **{"W2 comment": "Say <why>."})
        self.mark(self.export)
        self.assertEqual(self.gradebook(), {"Participant 1": 90})
        self.assertRegex(self.feedback(self.ann), r"(?s)W2: 5 of \d+\s+Say <why>.*In all: 90 of")
        with zipfile.ZipFile(self.results / "feedback.zip") as archive:
            self.assertEqual([name[:7] for name in archive.namelist()], ["Ann One"])
        changed = rows_of(self.results / "gradebook.csv")[0]["Last modified (grade)"]
        self.assertEqual(datetime.fromisoformat(changed).year, datetime.now().year)

    def test_late_work_is_added_to_the_class(self):
        self.mark(self.export)
        said = self.mark({moodle("Cy Three", 3): self.work(self.cy)})
        self.assertEqual(self.totals(), {"Ann One": 75, "Bo Two": 75, "Cy Three": 75})
        self.assertRegex(said, r"Marks that changed:\s+Cy Three: from none to 75\n\n")

    def test_marks_for_work_on_paper_and_under_a_longer_heading(self):
        self.mark(self.export)
        self.enter(self.cy, code=40, P1=5, P2=5, P3=0, **WRITTEN)
        table = self.results / "by-hand.csv"
        table.write_text(table.read_text().replace("W1;", "W1 (10);"))
        self.mark(self.export)
        self.assertEqual(self.gradebook(), {"Participant 3": 65})
        table.write_text(table.read_text().replace("W2;", "Essay;"))
        self.assertRaisesRegex(BookError, "5 stands under 'essay'", self.mark, self.export)

    def test_other_headings_are_read_and_a_placeholder_is_listed(self):
        renamed = re.sub("## (?=[PW])", "## Question ", self.answers(self.ann))
        self.export[moodle("Ann One", 1)]["answers.md"] = renamed
        self.export[moodle("Bo Two", 2)]["answers.md"] = "Put your sheet in the place of this file."
        self.assertIn("Bo Two: P1 needs reading (No answer", self.to_look_at(self.export))
        self.assertEqual(self.totals()["Ann One"], 75)

    @unittest.skipUnless(find_spec("openpyxl"), "openpyxl is not installed")
    def test_workbooks(self):
        import openpyxl

        def save(file, *rows):
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(file)
            return file

        roster = save(self.scratch / "a.xlsx", ["Class"], ["Name", "ID"], ["Zoë One", 41])
        self.assertEqual(read_roster(roster), ("", [Person("Zoë One", "41")]))
        self.assertRaisesRegex(BookError, "no sound", read_roster, self.put("b.xlsx", b"PK\3\4"))
        self.mark(self.export)
        sheet = rows_of(self.results / "by-hand.csv")[0]["sheet"]
        save(self.results / "by-hand.xlsx", ["sheet", *WRITTEN], [sheet, 2.5, 0, 5])
        self.mark(self.export)
        self.assertEqual(self.gradebook(), {"Participant 1": 82.5})


class Gradescope(WithScratch):
    def test_a_result_without_a_score_has_a_test_that_says_why(self):
        result = as_gradescope(Graded(Submission("", puzzles=["it is empty"]), []))
        self.assertNotIn("score", result)
        self.assertIn("it is empty", json.dumps(result["tests"]))
