"""The site's check finds each fault that is planted in a copy of the site."""

import shutil
import tempfile
from pathlib import Path

from visiting import ROOT, SITE, BrowserTest

# isort: split
from project import Project
from site_check import file_problems
from site_trials import page_problems, place_problems, search_problems

STYLES = {
    ".equation > span { font-size: 1em !important; }": "a formula is clipped",
    ".equation > span { font-size: 0.5em !important; }": "a formula has shrunk",
    ".comment { color: #999; }": "span.comment has a contrast of 2.6",
    "main a { color: #1d56a0; }": "in the dark, a. has a contrast",
    "@media print { pre { white-space: pre; font-size: 11pt; } }": "cut at the edge of the paper",
    "@media print { #menu { display: block; } }": "navigation or a panel is printed",
    "html, body { height: 100%; overflow: hidden; }": "the window itself does not scroll",
    "#enlarged img { max-width: 100%; }": "does not grow when it is tapped",
    "h1 { width: 500px; }": "the page scrolls sideways",
}
EDITS = [
    ("book.js", "      keepBracketsWhole(formula);", "", "can break inside brackets"),
    ("book.js", "    bringIntoView(); //", "menu.scrollTop = 2000; //", "this page's entry"),
    ("book.js", '"beforeprint"', '"never"', "an answer is printed as an empty box"),
    ("ch10.html", "<h3>Manual</h3>", "<h3>Manual</h3>" * 2, 'the menu has "Manual" twice'),
    ("ch10.html", "<h2>Contents</h2>", "<h2>Related Pages</h2>", "does not open on Contents"),
    ("ch10.html", "<main", '<a href="#">a</a>' * 9 + "<main", "tabs away"),
    ("ch10.html", '<span class="maths">', '<span class="maths">\\frac{', "bad TeX"),
    ("ch10.html", 'class="maths">', 'class="maths">\\nonsense ', "bad TeX"),
    ("ch10.html", "</main>", f"<p>{ROOT}/src</p></main>", "the folder that the site was built in"),
    ("ch10.html", "</main>", '<a href="ch99.html">a</a></main>', "leads nowhere"),
    ("ch10.html", "api-ops-mask.html#Mask.causal", "api-report-svg.html#palette.none", "links to"),
    ("ch10.html", ".cpp.html#L", ".cpp.html#L1", "does not link to its definition"),
    ("api-layers-decoder.html", "Explained in", "", "does not link back"),
]


class CheckTest(BrowserTest):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.project = Project(ROOT, Path(folder.name))
        shutil.copytree(SITE, self.project.site, ignore=shutil.ignore_patterns("live"))

    def plant(self, name: str, old: str, new: str) -> None:
        text = (SITE / name).read_text()
        self.assertIn(old, text)
        (self.project.site / name).write_text(text.replace(old, new))

    def problems(self) -> str:
        page = self.project.site / "ch10.html"
        shown = page_problems(self.browser, page.as_uri())
        return "\n".join([*file_problems(self.project, page), *shown])

    def test_faults_of_style(self) -> None:
        for rule, report in STYLES.items():
            with self.subTest(rule):
                self.plant("ch10.html", "</head>", f"<style>{rule}</style></head>")
                self.assertIn(report, self.problems())

    def test_faults_in_the_pages(self) -> None:
        for name, old, new, report in EDITS:
            with self.subTest(new):
                self.plant(name, old, new)
                self.assertIn(report, self.problems())
                self.plant(name, old, old)

    def test_a_search_that_misses_the_explaining_chapter(self) -> None:
        self.plant("search.js", "b.total - a.total", "a.total - b.total")
        self.browser.open((self.project.site / "ch10.html").as_uri())
        self.assertIn("before ch11", "\n".join(search_problems(self.browser)))

    def test_a_page_that_loses_the_readers_place(self) -> None:
        self.plant("book.js", '"use strict";', 'history.scrollRestoration = "manual";')
        self.browser.open((self.project.site / "ch10.html").as_uri())
        problems = place_problems(self.browser, (self.project.site / "ch04.html").as_uri())
        self.assertEqual(next(problems), "reloading loses the place")
