"""class-format-1 was set and marked by b1a4008, whose library and questions are not today's."""

import shutil
from pathlib import Path

from classroom import WithClass, rows_of
from support import FIRST, ROOT

# isort: split
from pinning import FIRST_ARCHIVE, unpack

STORED = Path(__file__).with_name("class-format-1")


class Released(WithClass):
    def test_it_keeps_its_sheets_and_its_marks(self):
        self.folder = Path(shutil.copytree(STORED / "set", self.scratch / "set"))
        self.results = self.folder / "results"
        sheets = {sheet: sheet.read_bytes() for sheet in self.folder.glob("sheets/*")}
        marks = rows_of(self.results / "marks.csv")
        work, library = (
            shutil.copytree(STORED / "answers", self.scratch / "in"),
            unpack(FIRST_ARCHIVE),
        )
        for folder in work.iterdir():
            for name in ("attention", "softmax", "mask", "embed", "linear", "packed_attention"):
                (folder / f"{name}.cpp").write_bytes(library[f"src/clearhead/ops/{name}.cpp"])

        for roster in ("", "Name,ID\nAnn One,1\nBo Two,2\nA Latecomer,3\n"):
            if roster:  # which takes the class to format 2
                self.set_from(roster)
            self.succeed(ROOT, "grade", FIRST.number, work, "--class", self.folder)
            self.assertEqual(self.totals(), {row["name"]: float(row["total"]) for row in marks})
            self.assertEqual({sheet: sheet.read_bytes() for sheet in sheets}, sheets)
