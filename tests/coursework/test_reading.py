"""Rosters, exports, archives and answers, as they really come. Nothing is compiled.

The names are placeholders.
"""

import contextlib
import io
import random
import tarfile
import zipfile

from support import FIRST, WithScratch, solutions, submission_at, zipped

# isort: split
from answers import mark_pencil, read_answers
from claims import whose
from course import Course
from exports import Export, Member, read_work, submitters
from material import Question
from project import BookError
from roster import CANVAS, GRADESCOPE, MOODLE, Person, read_roster
from sheets import own_sheet
from submissions import read_submission

SOLVED = solutions(FIRST)
LOOSE = {path.rpartition("/")[2]: text for path, text in SOLVED.items()}
WORKSHEET = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Last modified (grade)"
"Participant 41","Zoë One",one@example.org,Submitted,,-
"Participant 42","Student Two",two@example.org,Submitted,,-
"""
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (7)
,,,,,Manual Posting
    Points Possible,,,,,100.00
"One, Zoë",101,s1,one@example.org,A,
"Two, Student",102,s2,two,A,
"Student, Test",999,,0a1b,A,
"""
METADATA = """---
submission_7:
  :submitters:
  - :name: Zoë One
    :sid: '001'
    :email: one@example.org
  - :name: 'O''Two: Student'
    :email: two@example.org
  :score: 0.0
  :history:
  - :submitters:
    - :name: An earlier member
"""


def tarred(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            item = tarfile.TarInfo(name)
            item.size = len(text.encode())
            archive.addfile(item, io.BytesIO(text.encode()))
    return packed.getvalue()


def damaged(data: bytes, draw: random.Random) -> bytes:
    changed = bytearray(data)
    for _ in range(draw.randint(1, 6)):
        at = draw.randrange(len(changed) + 1)
        changed[at : at + draw.randint(0, 3)] = draw.choice([draw.randbytes(2), b'",\n:-', b""])
    return bytes(changed)


class Rosters(WithScratch):
    def read(self, contents: str | bytes) -> tuple[str, list[Person]]:
        return read_roster(self.put("roster.csv", contents))

    def test_the_platforms_own(self) -> None:
        one = Person("Zoë One", "41", "one@example.org")
        self.assertEqual(
            self.read(WORKSHEET), (MOODLE, [one, Person("Student Two", "42", "two@example.org")])
        )
        people = [Person("One, Zoë", "101", "one@example.org"), Person("Two, Student", "102")]
        self.assertEqual(self.read(GRADEBOOK), (CANVAS, people))

    def test_canvas_with_two_columns_of_names(self) -> None:
        table = "LastName,FirstName,ID,SIS Login ID,Section\n,Points Possible,,,\n"
        table += "One,Zoë,101,one,A\nStudent,Test,999,0a1b,A\n"
        self.assertEqual(self.read(table), (CANVAS, [Person("Zoë One", "101")]))

    def test_other_headings_can_be_named(self) -> None:
        file = self.put("liste.csv", "Matricule;Nom complet\n007;Zoë One\n")
        with self.assertRaisesRegex(BookError, "--heading"):
            read_roster(file)
        named = {"id": "Matricule", "name": "Nom complet"}
        self.assertEqual(read_roster(file, named), ("", [Person("Zoë One", "007")]))

    def test_a_spreadsheets(self) -> None:
        table = "First name,Last name,Student ID\nZoë,One,001\nStudent,Two,002\n"
        for contents in [
            table,
            table.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
            table.replace(",", "\t").encode("utf-16"),
            f"Transformers,,\n,,\n{table},,\n\n",
            table.replace("ë", "e\u0308").replace(",", " , "),
        ]:
            people = [Person("Zoë One", "001"), Person("Student Two", "002")]
            self.assertEqual(self.read(contents), ("", people), contents)

    def test_what_is_refused(self) -> None:
        for contents, saying in [
            ("Name,ID\nZoë,1\n".encode("cp1252"), "line 2: not UTF-8"),
            (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
            ("Zoë One,1\nStudent Two,2\n", "no students under headings"),
            ("Name,ID\nA,1\nB,1\n", "lines 2 and 3 both have 1"),
            ("Name,ID\nA,1\nB,\n", "line 3: this row has no id"),
            ("Name,ID\nA,2.02E+11\n", "has rounded the id"),
            ("Name,ID\nOne, Zoë,1\n", "line 2: more cells than headings"),
        ]:
            with self.subTest(saying), self.assertRaisesRegex(BookError, saying):
                self.read(contents)


class Layouts(WithScratch):
    def found(self, files: dict[str, str | bytes]) -> tuple[str, dict[Person, bool]]:
        """The platform, and whether each member has every file, zipped or unpacked alike."""
        results = []
        archive = self.put_zip(f"{len(list(self.scratch.iterdir()))}.zip", files)
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(archive.with_suffix(""))
        for place in (archive, archive.with_suffix("")):
            export = read_work(FIRST, place, None)
            self.assertIsInstance(export, Export)
            self.assertEqual(export.strays, [])
            whole = {
                m.person: read_submission(FIRST, "", m.entries).sources == SOLVED
                for m in export.members
            }
            results.append((export.platform, whole))
        self.assertEqual(*results)
        return results[0]

    def test_moodle_with_folders_or_without(self) -> None:
        for joint in ("_/", "/", "_"):
            files = {
                f"Zoë One_41_assignsubmission_file{joint}hand-in.zip": zipped(SOLVED),
                f"Zoë One_41_assignsubmission_onlinetext{joint}onlinetext.html": "<p>Hello</p>",
                f"Student Two_42_assignsubmission_file{joint}work.tar.gz": tarred(SOLVED),
            }
            people = {Person("Zoë One", "41"): True, Person("Student Two", "42"): True}
            self.assertEqual(self.found(files), (MOODLE, people))

    def test_canvas(self) -> None:
        files = {f"onezoë_101_900{i}_{name}": text for i, (name, text) in enumerate(LOOSE.items())}
        files["twostudent_LATE_102_9100_outer.zip"] = zipped({"inner.zip": zipped(SOLVED)})
        files["three_103_text.html"] = "<p>I was ill</p>"
        people = {Person("onezoë", "101"): True, Person("twostudent", "102"): True}
        self.assertEqual(self.found(files), (CANVAS, people | {Person("three", "103"): False}))

    def test_canvas_without_names(self) -> None:
        files = {f"anon_aB3xZ_900{i}_{name}": text for i, (name, text) in enumerate(LOOSE.items())}
        files["anon_LATE_00Qq1_9100_work.zip"] = zipped(SOLVED)
        people = {Person("anon", "aB3xZ"): True, Person("anon", "00Qq1"): True}
        self.assertEqual(self.found(files), (CANVAS, people))

    def test_gradescope(self) -> None:
        files = {f"assignment_5_export/submission_7/{name}": text for name, text in LOOSE.items()}
        files["assignment_5_export/submission_metadata.yml"] = METADATA
        people = [
            Person("Zoë One", "001", "one@example.org"),
            Person("O'Two: Student", "", "two@example.org"),
        ]
        self.assertEqual(self.found(files), (GRADESCOPE, dict.fromkeys(people, True)))

    def test_a_folder_or_an_archive_for_each(self) -> None:
        files = {f"class/one/{name}": text for name, text in LOOSE.items()}
        files |= {"class/two.zip": zipped(SOLVED), "class/grades.csv": "earlier"}
        self.assertEqual(self.found(files), ("", {Person("one"): True, Person("two"): True}))

    def test_one_student_with_two_folders(self) -> None:
        for name, text in LOOSE.items():
            self.put(f"attention/{name}", text)
        self.put("figures/plot.svg", "")
        self.assertIsInstance(read_work(FIRST, self.scratch, None), Member)
        self.assertEqual(len(read_work(FIRST, self.scratch, True).members), 2)
        self.put("figures/mask.cpp", LOOSE["mask.cpp"])
        self.assertIsInstance(read_work(FIRST, self.scratch, None), Export)
        self.assertIsInstance(read_work(FIRST, self.scratch, False), Member)

    def test_what_gets_no_score(self) -> None:
        deep = zipped(SOLVED)
        for _ in range(3):
            deep = zipped({"more.zip": deep})
        huge = tarfile.TarInfo("zeros")
        huge.size = 300_000_000
        for number, (files, saying) in enumerate(
            [
                ({"work.rar": "Rar!"}, "only zip and tar"),
                ({"work.zip": zipped(SOLVED)[:-30]}, "cannot be read"),
                ({"work.zip": deep}, "within 3 other archives"),
                ({"work.tar": huge.tobuf()}, "limit on size"),
                ({"work.zip": zipped({str(i): "" for i in range(20_001)})}, "limit on files"),
                (
                    {"a/mask.cpp": LOOSE["mask.cpp"], "b/mask.cpp": LOOSE["mask.cpp"] + " "},
                    "differ",
                ),
                ({"essay.pdf": ""}, "it has essay.pdf"),
            ]
        ):
            with self.subTest(saying):
                puzzles = submission_at(FIRST, self.put_zip(f"{number}.zip", files)).puzzles
                self.assertIn(saying, " ".join(puzzles))


class Students(WithScratch):
    def test_each_is_found_by_id_address_name_or_sheet(self) -> None:
        one, two = Person("Zoë van One", "7", "one@example.org"), Person("Student Two", "8")
        twin = Person("Student Two", "9")
        course = Course(1, "", [one, two, twin])
        for person, platform, answers, student in [
            (Person("Z", "", "ONE@example.org"), GRADESCOPE, "", one),
            (Person("vanonezoë", "8"), CANVAS, "", one),
            (Person("Student Two", "9"), GRADESCOPE, "", twin),
            (Person("Student Two", "41"), MOODLE, "", None),
            (Person("Student Two", "41"), MOODLE, own_sheet(FIRST, course, two), two),
            (Person("8"), "", "", two),
        ]:
            self.assertEqual(
                whose(course, person, platform, answers).students,
                [student] if student else [],
                person,
            )


class Answers(WithScratch):
    def points(self, text: str, right: list[float]) -> int | None:
        return mark_pencil(Question("", "", right, ""), text).points

    def test_numbers_as_students_write_them(self) -> None:
        for text in [
            "Answer: 0.881; -1.5",
            "Answer: [0.881, −1.5]",
            "Answer (2 numbers): 0,881; -1,5",
            "**Answer:** 0,881, -1,5",
            "Working: 2 × 3 = 6\n\nAnswer: z1 = .88, z₂ = -3/2\nI checked it 2 times.",
            "answer = 88.1% and -15e-1",
            "Answer:\n\n- 0.881\n- -1.5",
            "0.881,-1.5",
        ]:
            self.assertEqual(self.points(text, [0.8808, -1.5]), 5, text)
        for text in ["1323018", "1,323,018", "1.323.018", "1 323 018", "1323018.0."]:
            self.assertEqual(self.points(f"Answer: {text}", [1323018]), 5, text)

    def test_wrong_and_unreadable_are_told_apart(self) -> None:
        for text, points in [
            ("", 0),
            ("Answer: 0.885; -1.5", None),
            ("Answer: 0.95; -1.5", 0),
            ("Answer: 0.881 - 1.5", None),
            ("Answer: 0.881; 1.5", 0),
            ("Answer: -1.5; 0.881", 0),
            ("Answer: 0.881; -1.5; 0.3; 7", None),
            ("Answer: see my photo", None),
            ("First 2 and then 3", None),
        ]:
            self.assertEqual(self.points(text, [0.8808, -1.5]), points, text)
        self.assertEqual(self.points("Answer: 1323019", [1323018]), 0)

    def test_dashes_between_numbers_are_no_minus_signs(self) -> None:
        self.assertEqual(self.points("Answer: 0.393 - 0.564 - 0.043", [0.393, 0.564, 0.043]), 5)

    def test_rounding_to_three_places_on_the_way_is_right(self) -> None:
        """Weights that are out by 0.0005 each, times values of at most 9 (three of them)."""
        question = Question("", "", [0.5], "", rounding=0.002)
        self.assertEqual(mark_pencil(question, "Answer: 0.5035").points, 5)

    def test_only_the_students_own_words_are_taken(self) -> None:
        student = Person("One")
        sheet = own_sheet(FIRST, Course(1, "", [student]), student)
        self.assertEqual(read_answers({"answers.md": sheet}, sheet)[:2], ({}, []))
        done = sheet.replace("(1 number):", "(1 number): 12") + "It was <b> &\nW2 was harder.\n"
        typed = "<html><body><p>W1. Less &lt; more<br>still</p></body></html>"
        answers, twice, _ = read_answers({"answers.md": done, "onlinetext.html": typed}, sheet)
        expected = {
            "P3": "Answer (1 number): 12",
            "W1": "Less < more\nstill",
            "W3": "It was <b> &\nW2 was harder.",
        }
        self.assertEqual((answers, twice), (expected, []))


class Fuzzing(WithScratch):
    def test_damaged_input_is_read_or_refused(self) -> None:
        draw = random.Random(1)
        question = Question("", "", [0.5, 2], "")
        small = {"a/mask.cpp": LOOSE["mask.cpp"], "b/in.tgz": tarred({"answers.md": "## P1\n1"})}
        for _ in range(1000):
            for table in (WORKSHEET, GRADEBOOK):
                with contextlib.suppress(BookError):
                    people = read_roster(self.put("roster.csv", damaged(table.encode(), draw)))[1]
                    self.assertEqual(len({person.key for person in people}), len(people))
            self.assertLess(len(submitters(damaged(METADATA.encode(), draw).decode("latin-1"))), 3)
            text = "## P1\nAnswer: " + "".join(draw.choices("0123456789.,;- −e/%²٣'z_\n", k=14))
            answer = read_answers({"answers.md": text}, "")[0].get("P1", "")
            self.assertIn(mark_pencil(question, answer).points, (0, 5, None))
            for name, data in (("a.zip", zipped(small)), ("a.tgz", tarred({"mask.cpp": "x"}))):
                with contextlib.suppress(BookError):
                    work = read_work(FIRST, self.put(name, damaged(data, draw)), False)
                    submission = read_submission(FIRST, "", work.entries)
                    self.assertTrue(submission.sources or submission.puzzles)
