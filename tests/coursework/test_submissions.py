"""Finding a student's files and functions, however they come. Nothing is compiled."""

import zipfile

from support import FIRST, WithScratch, solutions, submission_at

# isort: split
from exports import Export, read_work
from functions import definitions
from material import reference

SOLVED = solutions(FIRST)
MASK = "src/clearhead/ops/mask.cpp"


class Files(WithScratch):
    def test_every_way_of_handing_in_gives_the_same_sources(self) -> None:
        with zipfile.ZipFile(self.scratch / "zipped.zip", "w") as archive:
            for path, text in SOLVED.items():
                name = path.rpartition("/")[2]
                archive.writestr(f"work/{path}", text)
                archive.writestr(f"__MACOSX/work/._{name}", "junk")
                self.put(f"project/{path}", text)
                self.put(f"project/old/{name}", text + "// an earlier try")
                self.put(f"nested/my work/final/{path}", text)
                self.put(f"flat/{name}", text)
                self.put(f"two folders/code/{name}", text)
                self.put("two folders/Report/plot.svg", "")
                self.put(f"windows/{name}", text.replace("\n", "\r\n").encode("utf-8-sig"))
                self.put(f"wide/{name}", text.encode("utf-16"))
                self.put(f"renamed/zoë_{name[:-4].title()} (1).CPP.txt", text)
        for place in self.scratch.iterdir():
            with self.subTest(place.name):
                self.assertNotIsInstance(read_work(FIRST, place, None), Export)
                self.assertEqual(submission_at(FIRST, place).sources, SOLVED)
        self.assertIsInstance(read_work(FIRST, self.scratch, None), Export)
        remarks = submission_at(FIRST, self.scratch / "project").remarks
        self.assertIn(f"{MASK} was graded, and not old/mask.cpp", remarks)

    def test_what_is_not_taken(self) -> None:
        self.put("linear.cpp", reference("src/clearhead/layers/linear.cpp"))  # a namesake
        self.put("softmax.cpp", SOLVED["src/clearhead/ops/softmax.cpp"] + " " * 300_000)
        self.put("work.zip", "not a zip file")
        (self.scratch / "mask.cpp").symlink_to(FIRST.folder.parents[1] / MASK)
        submission = submission_at(FIRST, self.scratch)
        self.assertEqual(submission.sources, {})
        self.assertRegex(
            " ".join(submission.puzzles), "work.zip cannot be read.*softmax.cpp is over"
        )


class Functions(WithScratch):
    def found(self, source: str) -> list[str]:
        return [source[span] for span in definitions(source, "Mask::hide")]

    def test_any_layout(self) -> None:
        body = 'Mask :: hide (Matrix s)\n\tconst\n\t{ if (f(s)) { g("}"); } /* } */ return s; }'
        source = (
            f"// Mask::hide(x) {{\nnamespace n {{\n\tMatrix\n\t{body}\nint x = Mask::hide(y);\n}}"
        )
        self.assertEqual(self.found(source), [body])

    def test_a_missing_or_extra_brace_does_not_swallow_the_next_function(self) -> None:
        for inside in ("if (x) {", "}"):
            body = f"Mask::hide(Matrix s) const {{\n    {inside}\n    return s;\n}}"
            source = f"namespace n {{\nMatrix {body}\n\nint next() {{\n}}\n}}\n"
            self.assertEqual(self.found(source), [body])
