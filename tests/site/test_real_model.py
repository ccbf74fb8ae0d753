"""The panels that run a real model. $CLEARHEAD_LLAMA is SmolLM2's folder, which a server of our own
offers in Hugging Face's place."""

import contextlib
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from visiting import BUILD, ROOT, SITE, BrowserTest

# isort: split
from browser import chromium
from serving import QuietHandler, served

SMOLLM = os.environ.get("CLEARHEAD_LLAMA", "")
IN_WEBKIT = os.environ.get("CLEARHEAD_BROWSER") == "webkit"
PANEL = ".panel:has(.model)"


class Hub(QuietHandler):
    """Answers requests for ranges of bytes, from pages of any origin."""

    cut_after = 10**12
    sent = 0

    def end_headers(self):
        for name in ("Allow-Origin", "Allow-Headers", "Expose-Headers"):
            self.send_header(f"Access-Control-{name}", "*")
        super().end_headers()

    def do_OPTIONS(self):
        self.send_response(204)
        self.end_headers()

    def do_GET(self):
        file = Path(self.translate_path(self.path))
        if not file.is_file():
            return self.send_error(404)
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        with file.open("rb") as stream:
            stream.seek(first)
            piece = stream.read(last - first + 1)
        self.send_response(206)
        whole = file.stat().st_size
        self.send_header("Content-Range", f"bytes {first}-{first + len(piece) - 1}/{whole}")
        self.send_header("Content-Length", str(len(piece)))
        self.end_headers()
        Hub.sent += len(piece)
        with contextlib.suppress(ConnectionError):  # the reader has pressed Stop
            self.wfile.write(piece if Hub.sent < Hub.cut_after else piece[:1000])


@unittest.skipUnless(SMOLLM, "CLEARHEAD_LLAMA names no model")
class RealModelTest(BrowserTest):
    def setUp(self):
        self.hub = self.enterContext(served(Path(SMOLLM), Hub))
        Hub.sent, Hub.cut_after = 0, 10**12
        self.visit(30, PANEL)
        self.browser.evaluate("inStore((store) => store.clear())")
        self.visit(30, PANEL)
        if IN_WEBKIT and self.site.startswith("file:"):
            self.load()
            self.assertIn("from a web server", self.text(".errors"))
            self.skipTest("WebKit's workers cannot read blobs in a folder, and the panel says so")

    def download(self, place="/"):
        button = self.part(".download")
        self.browser.evaluate(
            "arguments[0].dataset.address = arguments[1]", button, self.hub + place
        )
        button.click()
        self.browser.wait_for(f"document.querySelector('{PANEL}[aria-busy]')")

    def load(self):
        self.download()
        self.wait()

    def run_panel(self, chapter):
        self.visit(chapter, PANEL)
        self.browser.evaluate("inStore((store) => store.count())")  # after the page's own look
        if self.part(".ready").get_property("hidden"):  # in a folder, each page may have its store
            self.load()

    def native(self, program, *words, text=""):
        command = [BUILD / "bin" / program, *words, "--model", SMOLLM]
        return subprocess.run(command, input=text, capture_output=True, text=True).stdout

    def native_table(self, title, *words):
        views = map(json.loads, self.native("live", *words).splitlines())
        return next(view["table"] for view in views if view["title"] == title)

    def test_one_download_serves_three_chapters_which_agree_with_the_native_program(self):
        self.press()
        self.assertIn("Download the model first", self.text(".errors"))
        self.assertEqual(Hub.sent, 0)
        self.load()
        self.assertEqual(self.text(".status"), "The model is ready.")
        if not IN_WEBKIT:  # which Selenium runs in a private mode that stores no blobs
            self.assertEqual(self.text(".errors"), "")
        self.assertLess(Hub.sent, 300e6)

        text = "Straße 猫 🙂 12 isn't\u00a0<b>  The capital of France is"
        self.fill("--text", text)
        self.fill("--temperature", "0.5")
        self.press()
        words = ("next", "--text", text, "--temperature", "0.5")
        tokens, likeliest = "Its tokens, and their ids", "The likeliest next tokens"
        self.assertEqual(self.table(tokens), self.native_table(tokens, *words))
        ours, theirs = self.table(likeliest)[1], self.native_table(likeliest, *words)[1]
        self.assertEqual(ours[0], theirs[0])
        self.assertAlmostEqual(float(ours[1]), float(theirs[1]), delta=0.002)

        self.run_panel(31)
        self.press()
        last_guess = self.table("The logit lens, for the next token")[-1][1]
        prompt = self.part("[name=--text]").get_property("value")
        best = self.native_table(likeliest, "next", "--text", prompt)[1][0]
        self.assertEqual(last_guess.split()[0], best)
        self.assertIn("Eiffel", self.part("iframe").get_property("srcdoc"))

        self.run_panel(36)
        self.fill("--temperature", "0")
        messages = ["What is the capital of France?", "Name one river that flows through it."]
        for message in messages:
            self.fill("--message", message)
            self.press()
        words = ("chat", "--bits", "8", "--temperature", "0")
        answers = self.native("clearhead", *words, text="\n".join(messages)).splitlines()
        self.assertEqual([text for _, text in self.table("Conversation")[2::2]], answers)
        tokens = self.part('[data-title="With its control tokens"]')
        self.assertFalse(tokens.is_displayed())
        self.part(".control-tokens").click()
        self.assertIn("<|im_start|>assistant", tokens.text)

    def test_a_failed_a_cut_and_a_stopped_download(self):
        self.download("/gone/")
        self.wait()
        self.assertIn("status 404", self.text(".errors"))
        Hub.cut_after = 20e6
        self.load()
        self.assertIn("The download did not finish", self.text(".errors"))
        Hub.cut_after = 10**12
        self.download()
        self.browser.wait_for(f"document.querySelector('{PANEL} progress').value > 0")
        self.press(".stop")
        self.assertEqual(self.text(".status"), "Stopped.")
        self.assertTrue(self.part(".ready").get_property("hidden"))

    def test_a_folder_from_the_disk_with_a_full_store(self):
        self.need_chromium()
        site = self.enterContext(served(SITE))
        self.browser.ask("Storage.overrideQuotaForOrigin", origin=site, quotaSize=1000)
        self.visit(30, PANEL, site)
        for name, cause in [("bert", "needs a language model"), ("llama", "storage is full")]:
            self.part("[type=file]").send_keys(str(ROOT / "tests/published" / name))
            self.browser.wait_for(
                f"document.querySelector('{PANEL} .errors').textContent.includes('{cause}')", 30
            )
        self.press()
        self.assertEqual(self.text(".status"), "Finished.")

    def test_a_device_with_too_little_memory(self):
        self.need_chromium()
        self.browser = self.enterContext(chromium("js-flags=--wasm-max-mem-pages=1200"))
        self.visit(30, PANEL)
        self.load()
        self.assertIn("too little free memory", self.text(".errors"))
