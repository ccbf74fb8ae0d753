"""A browser without a window, driven by Selenium: Chromium, Firefox or WebKitGTK."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from project import BookError
from selenium import webdriver
from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking"
QUIET += " disable-component-update disable-sync"


class Browser:
    """Does what every engine can do."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        """The value of some JavaScript, which may be a promise."""
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_for(self, expression: str, seconds: float = 120) -> None:
        WebDriverWait(self.driver, seconds, 0.02).until(lambda _: self.evaluate(expression))

    def comes_true(self, expression: str) -> bool:
        try:
            self.wait_for(expression, 10)
        except TimeoutException:
            return False
        return True

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element("css selector", selector)

    def open(self, address: str) -> None:
        self.driver.get(address)
        self.evaluate("window.formulasAreSet")

    def resize(self, width: int, height: int = 700) -> None:
        """As near as the browser allows, since a window has a least width."""
        self.driver.set_window_size(width, height + 100)

    def errors(self) -> list[str]:
        """Only Chromium tells Selenium what has gone wrong in a page."""
        return []


class Chromium(Browser):
    """It can also imitate a phone's screen, the dark and paper."""

    driver: webdriver.Chrome

    def ask(self, command: str, **parameters: Any) -> Any:
        """A command of Chromium's DevTools protocol."""
        return self.driver.execute_cdp_cmd(command, parameters)

    def resize(self, width: int, height: int = 700) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.ask("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def imitate(self, medium: str = "screen", scheme: str = "light") -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.ask("Emulation.setEmulatedMedia", media=medium, features=features)

    def errors(self) -> list[str]:
        """What has gone wrong in the page's scripts and requests since the last call."""
        log = self.driver.execute("getLog", {"type": "browser"})["value"]
        return [entry["message"] for entry in log if entry["level"] == "SEVERE"]


@contextmanager
def chromium(*flags: str) -> Iterator[Chromium]:
    options = webdriver.ChromeOptions()
    for flag in [*QUIET.split(), "hide-scrollbars", *flags]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to run as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    installed = shutil.which("chromedriver")  # without one, Selenium finds its own
    try:
        driver = webdriver.Chrome(options=options, service=Service(installed))
    except (WebDriverException, TypeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise BookError(f"this needs Chromium or Chrome, and chromedriver ({cause})") from error
    try:
        driver.set_script_timeout(600)
        yield Chromium(driver)
    finally:
        driver.quit()


def start_firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options=options, service=FirefoxService(shutil.which("geckodriver")))


def start_webkit() -> WebDriver:
    """It has no mode without a window, so run it under xvfb-run."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options=options)


@contextmanager
def chosen_browser() -> Iterator[Browser]:
    """The one that $CLEARHEAD_BROWSER names."""
    name = os.environ.get("CLEARHEAD_BROWSER", "chromium")
    if name == "chromium":
        with chromium() as browser:
            yield browser
    elif name in ("firefox", "webkit"):
        with start_firefox() if name == "firefox" else start_webkit() as driver:
            driver.set_script_timeout(600)
            yield Browser(driver)
    else:
        raise BookError(f"CLEARHEAD_BROWSER must be chromium, firefox or webkit, not {name}")
