"""Tries the built site in a browser, as a reader would: on a phone, in the dark, and on paper."""

from collections.abc import Iterator
from pathlib import Path

from browser import Browser, Chromium
from project import read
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
    "atention": "ch03",
    "lable smoothing": "ch11",
    "flash attn": "ch33",
    "xyzzyq beam search": "ch17",
    "multihead attention": "ch05",
    "attend": "ch03",
    "KV cache": "ch17.html#ch17-remember-the-keys-and-values",
    "GQA": "ch28.html#ch28-the-idea",
}


def problems_from(browser: Browser, check: str) -> list[str]:
    """Calls one of the functions in site_check.js."""
    script = read(Path(__file__).with_name("site_check.js"))
    return list(browser.evaluate(f"(() => {{ {script}; return [...new Set({check}())]; }})()"))


def dark_and_print_problems(browser: Chromium) -> Iterator[str]:
    browser.imitate(scheme="dark")
    yield from (f"in the dark, {fault}" for fault in problems_from(browser, "contrastProblems"))
    browser.imitate(medium="print")
    browser.resize(PAPER)
    yield from problems_from(browser, "printProblems")
    browser.imitate()


def page_problems(browser: Browser, address: str) -> Iterator[str]:
    if Path(address).name.startswith("slides-"):
        browser.resize(1280, 720)
        browser.open(address)
        yield from [*problems_from(browser, "slideProblems"), *browser.errors()]
        return
    browser.resize(PHONE)
    browser.open(address)
    yield from problems_from(browser, "phoneProblems")
    yield from problems_from(browser, "contrastProblems")
    if isinstance(browser, Chromium):
        yield from dark_and_print_problems(browser)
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
        if not browser.evaluate("document.querySelector('#found li p').textContent"):
            yield f'a search for "{subject}" shows no text'
        if f"/{chapter}" not in first:
            yield f'a search for "{subject}" gives {Path(first).name} before {chapter}'
    if browser.evaluate("scrollY") != place:
        yield "searching moves the page"
    field.send_keys(Keys.ESCAPE, "label smoothing", Keys.ENTER)
    if not browser.comes_true("location.pathname.endsWith('ch11.html')"):
        yield "Enter does not open the first result"


def place_problems(browser: Browser, elsewhere: str) -> Iterator[str]:
    """The keyboard scrolls the text, and the reader's place outlasts a reload and a detour."""
    ActionChains(browser.driver).send_keys(Keys.PAGE_DOWN).perform()
    if not browser.comes_true("scrollY > 300"):
        yield "PageDown does not scroll"
    browser.evaluate("new Promise((resume) => setTimeout(resume, 300))")  # until it has stopped
    browser.evaluate("document.querySelector('.listing').scrollIntoView()")
    in_place = "Math.abs(document.querySelector('.listing').getBoundingClientRect().top) < 100"
    browser.evaluate("void (document.body.id = 'old', location.reload())")  # as a reader's does
    browser.wait_for("document.body?.id === '' && document.readyState === 'complete'")
    if not browser.comes_true(in_place):
        yield "reloading loses the place"
    browser.open(elsewhere)
    browser.driver.back()
    if not browser.comes_true(in_place):
        yield "going back loses the place"


def browser_problems(browser: Browser, site: str, names: list[str]) -> Iterator[str]:
    for name in names:
        yield from (f"{name}: {problem}" for problem in page_problems(browser, f"{site}/{name}"))
    for width in (PHONE, 1280):
        browser.resize(width)
        browser.open(f"{site}/ch03.html")
        yield from place_problems(browser, f"{site}/ch04.html")
    yield from search_problems(browser)
