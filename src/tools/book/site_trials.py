"""Tries the built site in Chromium, as a reader would: on a phone, in the dark, and on paper."""

from collections.abc import Iterator
from pathlib import Path

from browser import Browser
from project import Project, read
from selenium.webdriver import ActionChains, Keys

PHONE, PAPER = 375, 665  # in CSS pixels; the second is A4 within its margins
SUBJECTS = {
    "label smoothing": "ch11",
    "causal mask": "ch04",
    "beam search": "ch17",
    "RoPE": "ch21",
    "backpropagation": "ch12",
    "attention": "ch03",
    "optimizer": "ch13",
    "positional encodi": "ch08",
}


def problems_from(browser: Browser, check: str) -> list[str]:
    """Calls one of the functions in site_check.js."""
    script = read(Path(__file__).with_name("site_check.js"))
    return list(browser.evaluate(f"(() => {{ {script}; return [...new Set({check}())]; }})()"))


def page_problems(browser: Browser, page: Path) -> Iterator[str]:
    browser.imitate()
    if page.name.startswith("slides-"):
        browser.resize(1280, 720)
        browser.open(page.as_uri())
        yield from [*problems_from(browser, "slideProblems"), *browser.errors()]
        return
    browser.resize(PHONE)
    browser.open(page.as_uri())
    yield from problems_from(browser, "phoneProblems")
    yield from problems_from(browser, "contrastProblems")
    browser.imitate(scheme="dark")
    yield from (f"in the dark, {fault}" for fault in problems_from(browser, "contrastProblems"))
    browser.imitate(medium="print")
    browser.resize(PAPER)
    yield from problems_from(browser, "printProblems")
    yield from browser.errors()


def search_problems(browser: Browser) -> Iterator[str]:
    field = browser.find("input[type=search]")
    place = browser.evaluate("scrollY")
    for subject, chapter in SUBJECTS.items():
        field.send_keys(Keys.ESCAPE, subject)
        browser.wait_for("document.querySelector('#found a')")
        if not browser.evaluate("document.querySelector('#found mark')"):
            yield f'a search for "{subject}" marks no word'
        first = browser.find("#found a").get_attribute("href") or ""
        if f"/{chapter}.html" not in first:
            yield f'a search for "{subject}" gives {Path(first).name} before {chapter}'
    if browser.evaluate("scrollY") != place:
        yield "searching moves the page"


def place_problems(browser: Browser, elsewhere: Path) -> Iterator[str]:
    """The keyboard scrolls the text, and the reader's place outlasts a reload and a detour."""
    ActionChains(browser.driver).send_keys(Keys.PAGE_DOWN).perform()
    if not browser.comes_true("scrollY > 300"):
        yield "PageDown does not scroll"
    browser.evaluate("new Promise((resume) => setTimeout(resume, 300))")  # until it has stopped
    browser.evaluate("document.querySelector('.listing').scrollIntoView()")
    in_place = "Math.abs(document.querySelector('.listing').getBoundingClientRect().top) < 100"
    browser.driver.refresh()
    if not browser.comes_true(in_place):
        yield "reloading loses the place"
    browser.open(elsewhere.as_uri())
    browser.driver.back()
    if not browser.comes_true(in_place):
        yield "going back loses the place"


def browser_problems(project: Project, browser: Browser, pages: list[Path]) -> Iterator[str]:
    for page in pages:
        yield from (f"{page.name}: {problem}" for problem in page_problems(browser, page))
    browser.imitate()
    for width in (PHONE, 1280):
        browser.resize(width)
        browser.open((project.site / "ch03.html").as_uri())
        yield from place_problems(browser, project.site / "ch04.html")
    yield from search_problems(browser)
