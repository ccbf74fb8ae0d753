"""What `./run grade` does to the files named by --json and --csv. A fake stands for the grader."""

import contextlib
import io
import json
import os
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

sys.path.append(str(Path(__file__).resolve().parents[2] / "src/tools/coursework"))

import main

# isort: split
import commands
from grader import Graded


class GradeFilesTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for student in ("ada", "zoë"):
            (self.folder / "class" / student).mkdir(parents=True)
            (self.folder / "class" / student / "notes.txt").touch()
        self.toolchain = mock.Mock()
        self.grader = mock.Mock(assignment=commands.load_assignment(1))
        self.grader.grade = self.grade_in_turn
        self.patience = 9  # how many submissions pass before Ctrl-C

    def grade_in_turn(self, work: list) -> Iterator[Graded]:
        for submission, _ in work:
            self.patience -= 1
            if self.patience == -1:
                raise KeyboardInterrupt
            yield Graded(submission, [])

    def earlier(self, name: str, text: str = "earlier") -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def grade(self, *options: object) -> tuple[int, str]:
        words = ["run", "grade", 1, self.folder / "class", "--disposable", *options]
        with (
            mock.patch.object(sys, "argv", list(map(str, words))),
            mock.patch.object(commands, "prepare_toolchain", self.toolchain),
            mock.patch.object(commands, "Grader", return_value=self.grader),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()) as errors,
        ):
            return main.main(), errors.getvalue()

    def refuse(self, *options: object, saying: str) -> None:
        status, errors = self.grade(*options)
        self.assertEqual(status, 1)
        self.assertIn(saying, errors)
        self.toolchain.assert_not_called()

    def names(self, table: Path) -> list[str]:
        return [row.split(",")[0] for row in table.read_text("utf-8").splitlines()]

    def test_another_kind_of_file_is_refused_before_grading(self) -> None:
        for kind, name in (("json", "mask.cpp"), ("json", "marks.csv"), ("csv", "marks.json")):
            file = self.earlier(name)
            self.refuse(f"--{kind}", file, saying=f"is no .{kind} file")
            self.assertEqual(file.read_text(), "earlier")

    def test_a_folder_and_one_file_for_both_are_refused(self) -> None:
        self.refuse("--csv", self.folder, saying="is a folder")
        self.refuse("--csv", self.folder / "new", "--json", self.folder / "new", saying="both name")

    def test_earlier_results_and_empty_files_are_replaced(self) -> None:
        results, table = self.earlier("all.JSON"), self.earlier("table", "")
        results.chmod(0o600)
        self.assertEqual(self.grade("--json", results, "--csv", table)[0], 0)
        self.assertEqual([each["name"] for each in json.loads(results.read_text())], ["ada", "zoë"])
        self.assertEqual(self.names(table), ["\ufeffname", '"ada"', '"zoë"'])
        self.assertEqual(results.stat().st_mode & 0o777, 0o600)

    def test_an_earlier_table_gives_way_only_to_a_whole_one(self) -> None:
        table = self.earlier("marks.csv")
        self.patience = 1
        self.assertEqual(self.grade("--csv", table)[0], 130)
        self.assertEqual(table.read_text(), "earlier")
        self.assertEqual(self.grade("--csv", table)[0], 0)
        self.assertEqual(self.names(table)[1:], ['"ada"', '"zoë"'])

    def test_a_new_table_keeps_the_marks_from_before_an_interruption(self) -> None:
        self.patience = 1
        self.assertEqual(self.grade()[0], 130)
        self.assertEqual(self.names(self.folder / "class/grades.csv")[1:], ['"ada"'])

    def test_a_full_disk_leaves_the_earlier_file_and_no_draft(self) -> None:
        def fill_the_disk(path: Path, data: bytes) -> None:
            path.write_text("half")
            raise OSError("No space left on device")

        table = self.earlier("marks.csv")
        with mock.patch.object(Path, "write_bytes", fill_the_disk):
            self.assertEqual(self.grade("--csv", table)[0], 1)
        self.assertEqual(table.read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["class", "marks.csv"])

    def test_a_pipe_is_written_to_and_not_replaced(self) -> None:
        os.mkfifo(pipe := self.folder / "pipe")
        reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.assertEqual(self.grade("--json", pipe)[0], 0)
        self.assertEqual(len(json.loads(os.read(reader, 4096))), 2)
