"""./run exercise, for the chapters that $EXERCISES numbers or else for all, and ./run program."""

import os
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "coursework"))

from support import ROOT, WithScratch, run

# isort: split
from blanks import BLANK, blank_files, chapter_exercises, file_name
from functions import reference_definition, replaced, with_fault

CHAPTERS = {number: exercises for number, (_, exercises) in chapter_exercises().items()}
CHOSEN = list(map(int, os.environ.get("EXERCISES", "").split())) or list(CHAPTERS)
NOT_IN_THE_WORKED_EXAMPLE = {
    "silu_backward",
    "times_backward",
    "attend_in_tiles",
    "answer_logits",
    "masked_loss",
}


def solved(chapter: int) -> str:
    text = (BLANK / file_name(chapter)).read_text()
    for exercise in CHAPTERS[chapter]:
        for function in exercise.functions:
            text = replaced(text, function, reference_definition(function))
    return text


class Blanks(unittest.TestCase):
    def test_the_committed_files_are_fresh(self) -> None:
        committed = {file.name: file.read_text() for file in BLANK.iterdir()}
        self.assertEqual(
            committed, blank_files(), "run: python3 src/tools/coursework/main.py blanks"
        )

    def test_each_chapter_sets_its_exercise(self) -> None:
        self.assertEqual(list(CHAPTERS), [*range(1, 19), 21, 24, 28, 29, 32, 33, *range(35, 41)])
        for chapter in CHAPTERS:
            [page] = ROOT.glob(f"chapters/{chapter:02}-*/README.md")
            self.assertIn(f"**Write it yourself.** `./run exercise {chapter}`", page.read_text())


class Rounds(WithScratch):
    def round(self, chapter: int, text: str | bytes | None = None) -> tuple[int, str]:
        if text is not None:
            self.put(file_name(chapter), text)
        settings = {"CLEARHEAD_EXERCISES": str(self.scratch), "CLEARHEAD_CMAKE_ARGS": ""}
        return run(ROOT, "exercise", chapter, **settings)

    def test_from_the_blank_through_the_classic_mistakes_to_the_chapter(self) -> None:
        for chapter in CHOSEN:
            with self.subTest(chapter):
                status, output = self.round(chapter)
                self.assertEqual(status, 1, output)
                self.assertIn(f"{CHAPTERS[chapter][0].id}: not started", output)
                self.assertNotIn("warning", output)
                for exercise in CHAPTERS[chapter]:
                    for mistake in exercise.mistakes:
                        status, output = self.round(chapter, with_fault(solved(chapter), mistake))
                        self.assertEqual(status, 1, output)
                        self.assertRegex(output, f"Likely cause: .*{mistake.symptom}")
                        self.assertNotIn("on your code", output)
                self.check_solved(chapter)

    def check_solved(self, chapter: int) -> None:
        """Each function says that it has been called, which only the chapter's run shows."""
        text = "#include <cstdio>\n" + solved(chapter)
        functions = [f for exercise in CHAPTERS[chapter] for f in exercise.functions]
        for function in functions:
            mark = f'static const int once = std::puts("Mine: {function.name}");'

            head, body = reference_definition(function).split(" {", 1)
            text = replaced(text, function, f"{head} {{ {mark}{body}")
        saved_on_windows = "\ufeff" + text.replace("\n", "\r\n")
        status, output = self.round(chapter, saved_on_windows)
        self.assertEqual(status, 0, output)
        for name in {function.name for function in functions} - NOT_IN_THE_WORKED_EXAMPLE:
            self.assertIn(f"Mine: {name}\n", output.partition("on your code")[2])
        self.assertEqual(
            (self.scratch / file_name(chapter)).read_bytes(), saved_on_windows.encode()
        )

    def test_bad_input_is_explained(self) -> None:
        self.assertIn("save", self.round(3, solved(3).encode("utf-16"))[1])
        status, output = self.round(3, solved(3).replace("return scores;", "return scores"))
        self.assertEqual(status, 1)
        self.assertRegex(output, rf"(?s){self.scratch}/03-attention.cpp:\d+.*mend the first error")
        for name in ("19", "0", "..", "three"):
            self.assertIn(f"no exercise '{name}'", run(ROOT, "exercise", name)[1])

    def test_without_a_number_it_shows_what_is_done_and_what_is_next(self) -> None:
        def progress() -> str:
            return self.succeed(
                ROOT, "exercise", CLEARHEAD_EXERCISES=str(self.scratch), CLEARHEAD_CMAKE_ARGS=""
            )

        self.assertIn("Next: ./run exercise 1\n", progress())
        self.put(file_name(3), solved(3))
        self.assertRegex(progress(), r"(?s)03-attention +done\n.*Next: ./run exercise 4\n")
        self.put(file_name(3), with_fault(solved(3), CHAPTERS[3][0].mistakes[0]))
        self.assertRegex(progress(), r"(?s)03-attention +started\n.*Next: ./run exercise 3\n")


class Programs(WithScratch):
    def test_a_file_anywhere_is_built_and_run(self) -> None:
        file = self.put("my first.cpp", (ROOT / "examples/first-program/hello.cpp").read_text())
        output = self.succeed(ROOT, "program", file, CLEARHEAD_CMAKE_ARGS="")
        self.assertIn("0.3302  0.6698", output)  # the softmax of 0 and 1 / √2

    def test_a_missing_file_is_named(self) -> None:
        self.assertIn("there is no file 'none.cpp'", run(ROOT, "program", "none.cpp")[1])
