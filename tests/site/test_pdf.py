"""The PDF, read back."""

import re
import unittest

from visiting import BUILD, ROOT

# isort: split
from pypdf import PdfReader


class PdfTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.pages = PdfReader(BUILD / "docs/clearhead.pdf").pages

    def text(self, number: int) -> str:
        return re.sub(r"\s", "", self.pages[number - 1].extract_text())

    def contents(self) -> dict[str, int]:
        lines = self.pages[1].extract_text().replace("\t", " ").splitlines()
        found = (re.fullmatch(r"(.*?) *(\d+)", line) for line in lines)
        return {entry[1].replace(" ", ""): int(entry[2]) for entry in found if entry and entry[1]}

    def test_the_contents_give_the_page_of_every_chapter(self) -> None:
        contents = self.contents()
        self.assertGreater(len(contents), len(list(ROOT.glob("chapters/*/main.cpp"))))
        for title, number in contents.items():
            self.assertIn(title, self.text(number)[:60])

    def test_an_exercise_gives_the_page_of_its_answer_at_the_back(self) -> None:
        contents = self.contents()
        pages = range(contents["3.Attentioninsixsteps"], contents["4.Masks"])
        chapter = "".join(map(self.text, pages))
        answer = "Thescoresgrowfourfold"
        self.assertNotIn(answer, chapter)
        number = int(re.search(r"Doubleeveryentryof.*?page(\d{3})", chapter)[1])
        self.assertGreaterEqual(number, contents["Hintsandanswers"])
        self.assertIn(answer, self.text(number) + self.text(number + 1))

    def test_no_link_leads_into_the_folder_that_it_was_made_in(self) -> None:
        for page in self.pages:
            for link in page.get("/Annots", []):
                self.assertNotIn("file:", link.get_object().get("/A", {}).get("/URI", ""))
