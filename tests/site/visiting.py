"""What the tests of the site share: one browser, and the ways in which a reader uses a panel."""

import os
import sys
import unittest
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build"))
SITE = BUILD / "docs/html"
sys.path += [str(ROOT / "src/tools/book"), "/usr/lib/python3/dist-packages"]

from browser import Chromium, chosen_browser  # noqa: E402
from serving import address_of  # noqa: E402

RUN, LIVE = '.panel[data-program^="ch"]', '.panel[data-program="live"]'


class BrowserTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        sessions = ExitStack()
        cls.addClassCleanup(sessions.close)
        cls.browser = sessions.enter_context(chosen_browser())
        cls.site = sessions.enter_context(address_of(SITE))

    def need_chromium(self) -> None:
        if not isinstance(self.browser, Chromium):
            self.skipTest("only Chromium can imitate this")

    def visit(self, chapter: int, panel: str, site: str = "") -> None:
        self.browser.resize(375)
        self.browser.open(f"{site or self.site}/ch{chapter:02}.html")
        self.panel = panel

    def part(self, selector: str) -> object:
        found = self.browser.find(f"{self.panel} {selector}")
        self.browser.evaluate("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def text(self, selector: str) -> str:
        return self.part(selector).get_property("textContent")

    def fill(self, name: str, value: str) -> None:
        self.browser.evaluate(
            "arguments[0].value = arguments[1]", self.part(f"[name={name}]"), value
        )

    def wait(self) -> None:
        self.browser.wait_for(f"!document.querySelector('{self.panel}[aria-busy=true]')", 300)

    def press(self, button: str = "[type=submit]") -> None:
        self.part(button).click()
        self.wait()

    def table(self, title: str) -> list[list[str]]:
        return self.browser.evaluate(
            "[...arguments[0].rows].map((row) => [...row.cells].map((cell) => "
            "cell.querySelector('input')?.value ?? cell.textContent))",
            self.part(f'[data-title="{title}"] table'),
        )
