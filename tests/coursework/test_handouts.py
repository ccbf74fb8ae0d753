"""What every handout must and must not hold. Nothing is compiled."""

import re
from dataclasses import replace

from support import ALL, FIRST, ROOT, VARIANT, WithScratch, run

# isort: split
from functions import with_fault
from handout import handout_files, write_files
from leaks import find_leaks
from material import QUESTION_POINTS, Variant, practice, reference
from page_rules import broken_rules
from project import BookError
from sheets import key, sheet, written_points


class EveryHandout(WithScratch):
    def test_holds_no_solution_and_no_broken_link(self) -> None:
        for assignment in ALL:
            with self.subTest(assignment.folder.name):
                files = handout_files(assignment, VARIANT)
                self.assertEqual(list(find_leaks(assignment, files)), [])
                teachers = r"hidden|judge|sheet\.md|\.py$|\.git/|multi30k/raw"
                self.assertEqual([name for name in files if re.search(teachers, name)], [])
                folder = self.scratch / f"handout-{assignment.number}"
                write_files(files, folder)
                pages = (f"[](chapters/{exercise.page})" for exercise in assignment.exercises)
                (folder / "to-reread.md").write_text(" ".join(pages))
                for page in folder.rglob("*.md"):
                    # A handout's pages lack the section on the chapters' tests.
                    broken = [rule for rule in broken_rules(page) if "sections must" not in rule]
                    self.assertEqual(broken, [], page)

    def test_is_out_of_100_and_has_hidden_checks(self) -> None:
        for assignment in ALL:
            with self.subTest(assignment.folder.name):
                code = sum(exercise.points for exercise in assignment.exercises)
                pencil = QUESTION_POINTS * len(assignment.questions)
                self.assertEqual(code + pencil + written_points(assignment), 100)
                for file in ("checks.cpp", "hidden.cpp"):
                    text = (assignment.folder / file).read_text()
                    checked = set(re.findall(r'CHECK_EXERCISE\("(.+?)"', text)) - {"stand-ins"}
                    self.assertEqual(checked, {exercise.id for exercise in assignment.exercises})

    def test_varies_with_the_seed(self) -> None:
        for assignment in ALL:
            with self.subTest(assignment.folder.name):
                self.assertEqual(sheet(assignment, practice(7)), sheet(assignment, practice(7)))
                self.assertNotEqual(assignment.bug(practice(7)), assignment.bug(practice(8)))
                for versions in zip(
                    *map(assignment.pencil, map(practice, range(200))), strict=True
                ):
                    self.assertGreater(len({tuple(each.answer) for each in versions}), 10)
                self.assertIn(assignment.bug(practice(7)).right, key(assignment, practice(7)))
                self.assertIn("for practice", sheet(assignment, practice(7)))

    def test_marked_questions_have_about_a_million_versions_or_more(self) -> None:
        # Among 2,000 draws from a million, 2 are expected to repeat.
        variants = [Variant(f"secret {number}", 0, 0, marked=True) for number in range(2000)]
        for assignment in ALL:
            for versions in zip(*map(assignment.pencil, variants), strict=True):
                self.assertGreater(len({each.text for each in versions}), 1993, versions[0].text)

    def test_no_bug_has_its_correct_twin_in_the_same_file(self) -> None:
        for assignment in ALL:
            for bug in assignment.bugs:
                self.assertEqual(reference(bug.function.path).count(bug.right), 1, bug.name)

    def test_the_first_four_need_no_blas_and_all_have_a_dev_container(self) -> None:
        for assignment in ALL:
            files = handout_files(assignment, VARIANT)
            self.assertIn(".devcontainer/devcontainer.json", files)
            sources = files["tests/CMakeLists.txt"].decode()
            self.assertEqual("platform/full/" in sources, assignment.number > 4)
            self.assertEqual("full/vector_gemm.cpp" in sources, assignment.number > 4)

    def test_its_faults_still_fit_the_source(self) -> None:
        for assignment in ALL:
            names = [(function.file, function.name) for function in assignment.functions]
            self.assertEqual(len(names), len(set(names)), "a function serves two exercises")
            for fault in assignment.faults:
                source = reference(fault.function.path)
                self.assertNotEqual(with_fault(source, fault), source, fault.name)
        with self.assertRaisesRegex(BookError, "exactly once"):
            with_fault("", replace(FIRST.bugs[0], right="no such text"))


class LeakCheck(WithScratch):
    def test_finds_a_listing_a_renamed_copy_and_a_quotation(self) -> None:
        renamed = re.sub(r"\bscores\b", "s", reference("src/clearhead/ops/mask.cpp"))
        for name, text, leak in [
            ("page.md", reference("chapters/03-attention/README.md"), "100% of attention_scores"),
            ("helper.cpp", renamed, "% of Mask::hide"),
            ("page.md", "Write `product(q, transposed(k))` here.", "quotes"),
        ]:
            self.assertIn(leak, "\n".join(find_leaks(FIRST, {name: text.encode()})))


class Command(WithScratch):
    def test_writes_the_key_outside_and_gives_every_file_one_date(self) -> None:
        self.succeed(ROOT, "handout", 1, self.scratch / "set", "--seed", 6)
        self.assertIn("The bug", (self.scratch / "set-key-6.md").read_text())
        files = [path for path in (self.scratch / "set").rglob("*") if path.is_file()]
        self.assertEqual(len({path.stat().st_mtime for path in files}), 1)

    def test_refuses_and_loses_nothing(self) -> None:
        mine = self.put("full/notes.txt", "mine")
        new = self.scratch / "new"
        for arguments, saying in [
            (["handout", 1, mine.parent], "not an empty folder"),
            (["handout", 1, mine], "not an empty folder"),
            (["handout", 1, new, "--key", new / "key.md"], "must not go inside"),
            (["handout", 1, new, "--key", mine], "is no answer key"),
            (["handout", 99, new], "no assignment 99"),
            (["handout", 1, new, "--seed", "x"], "not a whole number"),
            (["grade", 1, new], "there is no"),
        ]:
            status, output = run(ROOT, *arguments)
            self.assertNotEqual(status, 0)
            self.assertIn(saying, output)
        self.assertEqual(sorted(self.scratch.rglob("*")), [mine.parent, mine])
        self.assertEqual(mine.read_text(), "mine")
