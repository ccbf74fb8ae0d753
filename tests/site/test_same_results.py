"""Each panel gives what the native program gives."""

import itertools
import json
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

from visiting import BUILD, LIVE, ROOT, RUN, BrowserTest

# isort: split
from outputs import nearly_equal

TWO_WORDS = "2 0 4 2; 0 2 2 -2"
CHILDREN = "Zwei Kinder spielen mit einem Hund im Schnee."
# Rounding sends two long runs of training down different paths, so these are cut short.
SHORT = {14: "--steps 5", 18: "--steps 5"}


class SameResultsTest(BrowserTest):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def native(self, program: str, words: list[str]) -> subprocess.CompletedProcess:
        command = [BUILD / "bin" / program, *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")

    def assert_close(self, ours: str, native: str) -> None:
        if not nearly_equal(ours, native):
            self.assertEqual(ours, native)

    def check_run_panel(self, chapter: int, arguments: str | None = None) -> None:
        self.visit(chapter, RUN)
        if arguments is not None:
            self.fill("arguments", arguments)
        words = shlex.split(self.part("[name=arguments]").get_property("value"))
        words = words[3:] if words[:1] == ["./run"] else words
        native = self.native(f"ch{chapter:02}", words)
        self.press()
        output = self.browser.evaluate(
            "[...arguments[0].childNodes].map((node) => node.data ?? '').join('')", self.part("pre")
        )
        ours, theirs = (text.partition("== This build ==")[0] for text in (output, native.stdout))
        self.assert_close(ours, theirs)
        if native.returncode == 0:
            self.assertEqual(self.text(".status"), "Finished.")
        else:
            self.assertEqual(self.text(".stderr"), native.stderr)
            self.assertEqual(self.text(".status"), f"Ended with exit status {native.returncode}.")

    def test_every_chapter_runs(self) -> None:
        for page in sorted(ROOT.glob("chapters/*/main.cpp")):
            chapter = int(page.parent.name[:2])
            with self.subTest(chapter=chapter):
                self.check_run_panel(chapter, SHORT.get(chapter))
                self.assertEqual(self.text(".status"), "Finished.")

    def test_the_answers_own_checks_pasted_whole(self) -> None:
        """Up to chapter 11, since the later ones may train for minutes."""
        for page in sorted(ROOT.glob("chapters/*/README.md"))[:11]:
            for command, chapter in re.findall(r"`(\./run chapter (\d+) [^`]+)`", page.read_text()):
                with self.subTest(command):
                    self.check_run_panel(int(chapter), command.replace("\n", " "))

    def test_the_readers_own_arguments(self) -> None:
        for chapter, arguments in [
            (3, '--word 2 --x "4 0 8 4; 0 4 4 -4"'),
            (3, "--word 7"),
            (3, "--x '1 2 <b>three</b> 4'"),
            (1, "Straße 猫 <img/src=x/onerror=alert(1)>"),
            (15, "'Zwei Ma\u0308dchen\u00a0spielen im Schnee. ΟΔΟΣ 猫 🙂'"),
            (16, "--hypothesis 'ÄRGER im Café.' --reference 'Ärger im Café.'"),
            (17, "--beam 100000"),
            (31, "lens --model nowhere"),
        ]:
            with self.subTest(chapter=chapter, arguments=arguments):
                self.check_run_panel(chapter, arguments)

    def check_views(self, words: list[str]) -> None:
        native = self.native("live", words)
        self.assertEqual((native.returncode, self.text(".status")), (0, "Finished."))
        views = {view["title"]: view for view in map(json.loads, native.stdout.splitlines())}
        self.assertTrue(views)
        for title, view in views.items():
            box = f'[data-title="{title}"]'
            if "table" in view:
                self.assert_close(str(self.table(title)), str(view["table"]))
            elif "svg" in view:
                svg = self.part(f"{box} img").get_property("src").partition(",")[2]
                self.assert_close(unquote(svg), view["svg"])
            elif "html" in view:
                self.assert_close(self.part(f"{box} iframe").get_property("srcdoc"), view["html"])
            else:
                self.assert_close(self.text(f"{box} pre"), view["text"])

    def test_the_other_panels(self) -> None:
        for chapter, words in {
            3: ["attention", "--x", TWO_WORDS],
            4: ["masks", "--x", f"{TWO_WORDS}; 2 2 0 0", "--causal"],
            5: ["heads", "--x", TWO_WORDS],
            8: ["positions", "--x", TWO_WORDS],
            14: ["copy", "--positions", "--steps", "10"],
            16: ["translate", "--sentence", CHILDREN],
            17: ["translate", "--sentence", "Ein Ma\u0308dchen liest 🙂."],
            18: ["translate", "--sentence", "</script><b>Ein Hund</b>"],
            29: [
                "learn",
                "--text",
                f"{ROOT}/data/captions/val.en",
                "--prompt",
                "A",
                "--steps",
                "5",
            ],
            38: ["rewards", "--reading", "5", "--steps", "1"],
        }.items():
            with self.subTest(chapter=chapter):
                self.visit(chapter, LIVE)
                for name, value in itertools.pairwise(words):
                    if name in ("--steps", "--reading", "--sentence"):
                        self.fill(name, value)
                self.press()
                self.check_views(words)

    def test_a_click_knocks_out_a_head(self) -> None:
        head = "decoder.1.cross_attention.head.2"
        self.visit(31, LIVE)
        self.press()
        self.check_views(["knock-out", "--sentence", CHILDREN])
        self.press(f'[value="{head}"]')
        self.check_views(["knock-out", "--sentence", CHILDREN, "--without", head])
