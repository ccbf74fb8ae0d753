"""Chromium without a window, driven by Selenium."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from project import BookError
from selenium import webdriver
from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking"
QUIET += " disable-component-update disable-sync"


class Browser:
    def __init__(self, driver: webdriver.Chrome) -> None:
        self.driver = driver

    def ask(self, command: str, **parameters: Any) -> Any:
        """A command of Chromium's DevTools protocol."""
        return self.driver.execute_cdp_cmd(command, parameters)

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
def chromium() -> Iterator[Browser]:
    options = webdriver.ChromeOptions()
    for flag in [*QUIET.split(), "hide-scrollbars"]:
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
        yield Browser(driver)
    finally:
        driver.quit()
