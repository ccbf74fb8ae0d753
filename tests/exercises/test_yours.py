"""./run yours and ./run program --yours, on tiny published models."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent))

from test_exercises import BLANK, CHAPTERS, CHOSEN, ROOT, WithScratch, file_name, solved

# isort: split
from functions import reference_definition, replaced

CLEARHEAD = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build")) / "bin/clearhead"
TINY = ROOT / "tests/published"
WRITE = ("generate", "--temperature", "0", "--tokens", "20", "A dog runs", "--model")


class WithYours(WithScratch):
    def call(self, *command):
        settings = {"CLEARHEAD_EXERCISES": str(self.scratch), "CLEARHEAD_CMAKE_ARGS": ""}
        return subprocess.run(
            list(map(str, command)),
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )

    def yours(self, *arguments, command="yours"):
        """What it prints, and the functions that it says it used."""
        result = self.call(ROOT / "run", command, *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        report = result.stderr.splitlines()[-1]
        self.assertRegex(report, "^This run used ")
        names = report.partition("used your ")[2].rstrip(".")
        return result.stdout, set(names.split(", ")) - {""}

    def library(self, *arguments):
        result = self.call(CLEARHEAD, *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout


class Yours(WithYours):
    def test_attention_from_blank_through_wrong_to_right(self):
        write = (*WRITE, TINY / "gpt2")
        right = self.library(*write)
        self.assertEqual(self.yours(*write), (right, set()))

        [scores] = CHAPTERS[3][0].functions
        blank = (BLANK / file_name(3)).read_text()
        wrong = reference_definition(scores).replace("/= std::sqrt(d_k)", "*= d_k")
        self.put(file_name(3), replaced(blank, scores, wrong))
        text, used = self.yours(*write)
        self.assertEqual(used, {"attention_scores"})
        self.assertNotEqual(text, right)

        old_line = '    // fail("exercise scores is not started");\n    return scores;'
        saved_on_windows = "\ufeff" + solved(3).replace("    return scores;", old_line)
        self.put(file_name(3), saved_on_windows.replace("\n", "\r\n"))
        everything = {"attention_scores", "softmax", "softmax_rows", "attend"}
        self.assertEqual(self.yours(*write), (right, everything))

        program = ROOT / "examples/first-program/hello.cpp"
        text, used = self.yours("--yours", program, command="program")
        self.assertIn("0.3302  0.6698", text)
        self.assertEqual(used, everything)

    def test_an_error_is_reported_at_its_own_line(self):
        text = (BLANK / file_name(3)).read_text() + "int broken = ;\n"
        file = self.put(file_name(3), text)
        result = self.call(ROOT / "run", "yours", "--help")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"{file}:{len(text.splitlines())}:", result.stderr)


@unittest.skipUnless(list(CHAPTERS) == CHOSEN, "it compiles every chapter's file")
class Everything(WithYours):
    def setUp(self):
        super().setUp()
        for chapter in CHAPTERS:
            self.put(file_name(chapter), solved(chapter))

    def agrees(self, *arguments):
        text, used = self.yours(*arguments)
        self.assertEqual(text, self.library(*arguments))
        return used

    def test_no_faster_path_goes_round_the_readers_functions(self):
        in_bf16 = self.agrees(*WRITE, TINY / "llama")
        self.assertLessEqual({"embed", "linear", "attend_groups", "rotate", "rms_norm"}, in_bf16)
        self.assertIn("mix_experts", self.agrees(*WRITE, TINY / "granite"))
        self.assertIn("round_between", self.yours(*WRITE, TINY / "llama", "--bits", "8")[1])

        text = self.put("text.txt", "A dog runs on the grass, and a cat sits.\n" * 400)
        adapter = self.scratch / "adapter"
        learn = ("train", "--text", text, "--steps", "2")
        used = self.yours(*learn, "--init", TINY / "llama", "--lora", "2", "--out", adapter)[1]
        self.assertLessEqual({"add_low_rank_backward", "attend_backward", "Adam::update"}, used)
        self.assertIn("add_low_rank", self.agrees(*WRITE, adapter))

        long = (*learn, "--max-length", "600", "--layers", "1", "--overwrite", "--out")
        self.assertIn("attend_in_tiles", self.yours(*long, self.scratch / "long")[1])
        (self.scratch / file_name(33)).unlink()
        self.assertIn("attend_backward", self.yours(*long, self.scratch / "long")[1])
