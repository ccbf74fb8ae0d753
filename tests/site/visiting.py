"""What the tests of the site share: one browser, and the ways in which a reader uses a panel."""

import os
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build"))
SITE = BUILD / "docs/html"
sys.path += [str(ROOT / "src/tools/book"), "/usr/lib/python3/dist-packages"]

from browser import chromium  # noqa: E402

RUN, LIVE = '.panel[data-program^="ch"]', '.panel[data-program="live"]'


class BrowserTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        session = chromium()
        cls.browser = session.__enter__()
        cls.addClassCleanup(session.__exit__, None, None, None)

    def visit(self, chapter: int, panel: str, site: str = SITE.as_uri()) -> None:
        self.browser.resize(375)
        self.browser.open(f"{site}/ch{chapter:02}.html")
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
        self.browser.wait_for(f"document.querySelector('{self.panel}').ariaBusy === 'false'", 300)

    def press(self, button: str = "[type=submit]") -> None:
        self.part(button).click()
        self.wait()

    def table(self, title: str) -> list[list[str]]:
        return self.browser.evaluate(
            "[...arguments[0].rows].map((row) => [...row.cells].map((cell) => "
            "cell.querySelector('input')?.value ?? cell.textContent))",
            self.part(f'[data-title="{title}"] table'),
        )
