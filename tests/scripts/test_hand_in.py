"""The handout's `./run hand-in`, with the real CMake."""

import shutil
import zipfile

from sandbox import ROOT, Sandbox


class HandInTest(Sandbox):
    def test_the_zip_file_is_replaced_only_by_a_whole_one(self) -> None:
        shutil.copy(ROOT / "coursework/handout/run", self.project)
        shutil.copy(ROOT / "CMakeLists.txt", self.project)
        for program in ("cmake", "cut", "sort", "tr", "grep"):
            self.allow(program)
        self.write(self.project / "tests/exercises.tsv", "mask\t5\tmask\ta.cpp b.cpp\n")
        for name in ("answers.md", "a.cpp", "b.cpp"):
            self.write(self.project / name, name)
        packed = self.project / "hand-in.zip"
        self.succeed("hand-in")
        with zipfile.ZipFile(packed) as archive:
            self.assertEqual(archive.namelist(), ["answers.md", "report/", "a.cpp", "b.cpp"])

        self.write(self.project / "answers.md", "Put the sheet in the place of this file.")
        self.refuse("hand-in", saying="your sheet is not here")
        self.write(self.project / "Ada One_4_answers.md", "## P1")
        self.succeed("hand-in")
        with zipfile.ZipFile(packed) as archive:
            self.assertEqual(archive.namelist()[:2], ["Ada One_4_answers.md", "report/"])

        whole = packed.read_bytes()
        (self.project / "b.cpp").unlink()
        self.refuse("hand-in", saying="b.cpp")
        self.assertEqual(packed.read_bytes(), whole)
        self.assertEqual(list(self.project.glob("hand-in*")), [packed])
