"""The whole book as one PDF, with its contents at the front and the answers at the back."""

import base64
import io
import re
import shutil
from html import escape

from api import Api
from browser import Chromium, chromium
from project import Project, write, write_bytes
from pypdf import PdfReader
from site_builder import convert_pages
from site_frame import MATHS, Contents, book_contents
from site_pages import Page

FOLD = r"<details>\s*<summary>(.*?)</summary>(.*?)</details>\s*"
EXERCISE_OR_FOLDS = re.compile(rf"<p><strong>(\d+)\.|(?:{FOLD})+", re.DOTALL)
DOCUMENT = f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>Clearhead</title>
<link rel="stylesheet" href="book.css">
<link rel="stylesheet" href="pdf.css">
{MATHS}<script defer src="book.js"></script>
<main>
<div class="cover"><h1>Clearhead</h1><p>The Transformer, built step by step in C++</p></div>
"""


def without_answers(page: Page) -> tuple[str, str]:
    """The page with a link in place of each exercise's hint and answer, and those by themselves."""
    number, answers = "", ""

    def move(part: re.Match[str]) -> str:
        nonlocal number, answers
        if part[1]:
            number = part[1]
            return part[0]
        label = f"{page.name.removesuffix('.html')}-answer-{number}"
        answers += f'<div class="answer"><h4 id="{label}">Exercise {number}</h4>'
        folds = re.findall(FOLD, part[0], re.DOTALL)
        for kind, text in folds:
            answers += re.sub(r"\A\s*(<p>)?", f"<p><em>{kind}.</em> ", text, count=1)
        answers += "</div>"
        kinds = " and ".join(kind for kind, _ in folds).capitalize()
        return f'<p class="to-answer"><a href="#{label}">{kinds}: page <span></span></a></p>'

    body = EXERCISE_OR_FOLDS.sub(move, page.body)
    return body, f"<h2>{escape(page.title)}</h2>{answers}" if answers else ""


def contents_page(contents: Contents) -> str:
    html = '<article class="contents"><h1>Contents</h1>'
    for heading, pages in contents.items():
        html += f"<h2>{heading}</h2>" if heading else ""
        html += "".join(f'<a href="{p.name}">{escape(p.title)}<span></span></a>' for p in pages)
    return html + '<a href="#answers">Hints and answers<span></span></a></article>'


def whole_book(contents: Contents) -> str:
    pages = [page for part in contents.values() for page in part]
    bodies, answers = zip(*map(without_answers, pages), strict=True)
    articles = [*bodies, f'<h1 id="answers">Hints and answers</h1>{"".join(answers)}']
    html = contents_page(contents) + "".join(f"<article>{body}</article>" for body in articles)

    def within_book(link: re.Match[str]) -> str:
        """A link to the rest of the site would lead into the folder that the PDF was made in."""
        name, _, label = link[1].partition("#")
        if not name or name in [page.name for page in pages]:
            return f' href="#{label or name.removesuffix(".html")}"'
        return link[0] if "://" in name else ""

    return DOCUMENT + re.sub(r' href="([^"]*)"', within_book, html) + "</main>\n"


def printed(browser: Chromium, outline: bool) -> bytes:
    options = {"preferCSSPageSize": True, "printBackground": True}
    options |= {"generateDocumentOutline": outline, "generateTaggedPDF": outline}
    return base64.b64decode(browser.ask("Page.printToPDF", **options)["data"])


def page_numbers(pdf: bytes) -> dict[str, int]:
    """Where each link's target has fallen, which Chromium's style sheets cannot ask."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }


def build_pdf(project: Project) -> list[str]:
    """The site must have been built, for its figures, styles and scripts."""
    source, result = project.site / "book.html", project.site.parent / "clearhead.pdf"
    write(source, whole_book(book_contents(project, convert_pages(project, Api(project), None))))
    with chromium() as browser:
        browser.open(source.as_uri())
        source.unlink()
        browser.evaluate(
            "document.querySelectorAll('.contents a span, .to-answer span').forEach((blank) => "
            "blank.textContent = arguments[0][blank.parentElement.hash.slice(1)])",
            page_numbers(printed(browser, outline=False)),
        )
        write_bytes(result, printed(browser, outline=True))
    shutil.copyfile(result, project.site / result.name)  # for the front page's link
    print(f"The PDF is {result}")
    return []
