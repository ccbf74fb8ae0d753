"""The page tool, run on a small project that each test makes."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = Path(__file__).parents[2] / "src/tools/book"

SOURCE = """\
namespace demo {

/// Doubles it.
int twice(int x) {
    const char* brace = "}";  // }
    return 2 * x;
}

double twice(double x) {
    return x + x;
}

struct Box {
    int size() const { return 1; }
};

}
"""


class SyncTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.page = self.root / "chapters/notation.md"
        self.put("demo.cpp", SOURCE)

    def put(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def put_program(self, script: str) -> None:
        self.put("build/bin/demo", f"#!/bin/sh\n{script}\n")
        (self.root / "build/bin/demo").chmod(0o755)

    def sync(self, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, TOOL, "sync", "--root", self.root, *flags]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    def fill(self, directive: str) -> str:
        """What the tool puts into an empty block."""
        self.put("chapters/notation.md", f"# Page\n\n<!-- {directive} -->\n```cpp\n```\n")
        result = self.sync()
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.page.read_text(encoding="utf-8").split("```cpp\n")[1].removesuffix("```\n")

    def test_a_mention_of_a_chapter_becomes_a_link(self) -> None:
        for name in ("03-a", "12-b"):
            self.put(f"chapters/{name}/README.md", "")
        left = "# Chapter 3\n\n`chapter 3`, [chapter 3](notation.md), chapter 3 of Pi, chapter 9\n"
        self.put("chapters/notation.md", f"{left}Chapter 3, 12 times. See chapters 3 and\n12.\n")
        self.assert_check_fails("without a link")
        self.sync(str(self.page))
        self.assertEqual(
            self.page.read_text(encoding="utf-8"),
            f"{left}[Chapter 3](03-a/README.md), 12 times. See chapters [3](03-a/README.md) and\n"
            "[12](12-b/README.md).\n",
        )

    def assert_check_fails(self, message: str) -> None:
        before = self.page.read_text(encoding="utf-8")
        result = self.sync("--check")
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stderr)
        self.assertEqual(self.page.read_text(encoding="utf-8"), before)

    def test_listings_are_cut_by_name(self) -> None:
        whole = "".join(SOURCE.splitlines(keepends=True)[2:7])
        self.assertEqual(self.fill('listing: demo.cpp twice containing="int x"'), whole)
        self.assertEqual(
            self.fill("listing: demo.cpp Box::size"), "int size() const { return 1; }\n"
        )
        part = 'listing: demo.cpp twice containing="int x" from=return to=return'
        self.assertEqual(self.fill(part), "return 2 * x;\n")

    def test_changing_a_listed_line_fails_the_check(self) -> None:
        self.fill('listing: demo.cpp twice containing="int x"')
        self.assertEqual(self.sync("--check").returncode, 0)
        self.put("demo.cpp", SOURCE.replace("2 * x", "3 * x"))
        self.assert_check_fails("notation.md:4: this listing is stale")

    def test_output_may_differ_by_rounding_and_no_more(self) -> None:
        self.put_program("printf '== One ==\\n0.8808 0.0000 7\\n\\n== Two ==\\nb\\n'")
        self.assertEqual(self.fill("output: demo section=On"), "== One ==\n0.8808 0.0000 7\n")
        self.put_program("printf '== One ==\\n0.8807 -0.0001 7\\n'")
        self.assertEqual(self.sync("--check").returncode, 0)
        for changed in ("0.8818 0.0000 7", "0.8808 0.0000 8"):
            self.put_program(f"printf '== One ==\\n{changed}\\n'")
            self.assert_check_fails("this output is stale")

    def test_a_changed_plot_fails_the_check(self) -> None:
        self.put("chapters/notation.md", "# Page\n\n<!-- plots: demo -->\n")
        self.put_program("""echo '<svg d="10.0"/>' >"$2/plot.svg" """)
        self.assertEqual(self.sync().returncode, 0)
        self.put_program("""echo '<svg d="12.0"/>' >"$2/plot.svg" """)
        self.assert_check_fails("plot.svg: this figure is stale")

    def test_faults_in_a_page_are_named(self) -> None:
        faults = {
            "```cpp\nint pasted;\n```\n": "needs a directive",
            "<!-- listing: demo.cpp thrice -->\n```cpp\n```\n": "no definition of thrice",
            "<!-- listing: demo.cpp twice -->\n```cpp\n```\n": "twice has 2 definitions",
            "<!-- output: missing -->\n```text\n```\n": "is not built",
            "<!-- listing: demo.cpp Box -->\n": "has no block under it",
            "<!-- lisitng: demo.cpp Box -->\n": "not a known directive",
            "[gone](gone.md)\n": "leads nowhere",
            "[up](#nothing)\n": "names no heading",
        }
        for text, message in faults.items():
            with self.subTest(message):
                self.put("chapters/notation.md", f"# Page\n\n{text}")
                self.assert_check_fails(message)
