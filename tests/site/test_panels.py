"""The panels as a reader handles them."""

import functools
import http.server
import random
import shlex
import threading

from visiting import LIVE, RUN, SITE, BrowserTest

# isort: split
from selenium.webdriver import ActionChains, Keys
from site_trials import problems_from


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class PanelsTest(BrowserTest):
    def weights(self) -> list[str]:
        self.wait()
        return self.table("Weights")[1][1:]

    def test_typing_doubles_x_as_the_chapters_exercise_does(self) -> None:
        self.visit(3, LIVE)
        for place, number in enumerate(["4", "0", "8", "4", "0", "4", "4,0", "-4"]):
            entry = self.part(
                f"tr:nth-child({place // 4 + 1}) td:nth-of-type({place % 4 + 1}) input"
            )
            entry.send_keys(Keys.CONTROL, "a", Keys.NULL, number)
        self.assertEqual(self.weights(), ["0.9997", "0.0003"])
        self.part("[type=reset]").click()
        self.browser.wait_for("document.querySelector('[data-title=Z]')")
        self.assertEqual(self.weights(), ["0.8808", "0.1192"])

    def test_mouse_keys_and_finger_each_move_an_entry(self) -> None:
        def by_finger(entry: object) -> None:
            box = self.browser.evaluate("arguments[0].getBoundingClientRect()", entry)
            for kind, along in [("Start", 0), ("Move", 20), ("Move", 40), ("End", None)]:
                points = [] if along is None else [{"x": box["x"] + 9 + along, "y": box["y"] + 9}]
                self.browser.ask(
                    "Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points
                )

        for move in [
            lambda entry: (
                ActionChains(self.browser.driver).drag_and_drop_by_offset(entry, 40, 0).perform()
            ),
            lambda entry: entry.send_keys(Keys.ARROW_UP * 10),
            by_finger,
        ]:
            self.visit(3, LIVE)
            move(self.part("input"))
            self.wait()
            # With x1 = [3, 0, 4, 2], q1 = [10, 5, 6] and k1 = [10, 7, 8], so q1 . k1 / 8 = 183 / 8.
            self.assertEqual(self.table("Scores, divided by 8")[1][1], "22.88")

    def test_a_bad_entry_gets_the_programs_error_and_can_be_mended(self) -> None:
        self.visit(3, LIVE)
        self.part("input").send_keys(Keys.END, "<b>")
        self.wait()
        self.assertEqual(self.text(".errors"), 'error: X: "2<b>" is not a number')
        self.part("input").send_keys(Keys.BACKSPACE * 3)
        self.assertEqual((self.weights(), self.text(".errors")), (["0.8808", "0.1192"], ""))

    def test_huge_input_gets_the_programs_own_error(self) -> None:
        for chapter, panel, name, text, times, cause in [
            (4, RUN, "arguments", "a ", 70_000, "out of memory"),
            (16, LIVE, "--sentence", "Hund ", 200_000, "this model takes at most"),
            (29, LIVE, "--text", "A dog runs.\n", 100_000, "this has 1200000"),
        ]:
            with self.subTest(chapter=chapter):
                self.visit(chapter, panel)
                field = self.part(f"[name={name}]")
                paste = "void (arguments[0].value = arguments[1].repeat(arguments[2]))"
                self.browser.evaluate(paste, field, text, times)
                self.press()
                self.assertIn(cause, self.text(".stderr" if panel == RUN else ".errors"))

    def test_training_is_drawn_as_it_goes_and_can_be_stopped(self) -> None:
        self.visit(14, LIVE)
        self.fill("--steps", "5000")
        self.part("[type=submit]").click()
        pictures = f"[...document.querySelectorAll('{LIVE} img')].map((image) => image.src)"
        self.browser.wait_for(f"{pictures}.length === 2")
        first = self.browser.evaluate(pictures)
        self.browser.wait_for(f"{pictures}.every((src) => !{first}.includes(src))")
        self.press(".stop")
        self.assertEqual(self.text(".status"), "Stopped.")

    def test_copying_needs_the_positions(self) -> None:
        def percent_copied() -> float:
            self.press()
            return float(self.text("[data-title=Result] pre").split(", ")[1].partition("%")[0])

        self.visit(14, LIVE)
        self.fill("--steps", "300")
        self.assertGreater(percent_copied(), 80)
        self.part("[name=--positions]").click()
        self.assertLess(percent_copied(), 5)

    def test_a_model_that_was_stopped_can_still_be_sampled(self) -> None:
        self.visit(29, LIVE)
        self.fill("--steps", "10000")
        self.part("[value=learn]").click()
        self.browser.wait_for(f"document.querySelector('{LIVE} img')")
        self.press(".stop")
        self.fill("--prompt", "<i>Two")
        self.press("[value=write]")
        self.assertEqual(self.text(".status"), "Finished.")
        self.assertTrue(self.text('[data-title="Model-written text"] pre').startswith("<i>Two"))

    def test_reset_brings_back_the_chapters_arguments(self) -> None:
        self.visit(19, RUN)
        self.fill("arguments", "--help")
        self.press()
        self.assertIn("--by-hand", self.text("pre"))
        self.press("[type=reset]")
        self.assertEqual(self.part("[name=arguments]").get_property("value"), "--by-hand")
        self.assertEqual(self.text(".output"), "")

    def test_results_fit_a_phone_and_can_be_read_in_the_dark(self) -> None:
        for chapter in (4, 17, 31):
            self.visit(chapter, LIVE)
            self.press()
            for scheme in ("dark", "light"):
                self.browser.imitate(scheme=scheme)
                self.assertEqual(problems_from(self.browser, "contrastProblems"), [])
            self.assertEqual(problems_from(self.browser, "frameProblems"), [])

    def test_from_a_host_the_model_loads_only_when_asked_and_shows_progress(self) -> None:
        handler = functools.partial(QuietHandler, directory=SITE.parent)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        site = f"http://127.0.0.1:{server.server_port}/html"
        fetched = "performance.getEntriesByType('resource').map((entry) => entry.name)"

        self.visit(16, LIVE, site)
        self.assertEqual([name for name in self.browser.evaluate(fetched) if "live/" in name], [])
        self.browser.evaluate(
            "new MutationObserver(() => (window.seen ??= new Set()).add(arguments[0].value))"
            ".observe(arguments[0], {attributes: true})",
            self.part("progress"),
        )
        self.press()
        self.assertIn("children", self.text("[data-title=Translation] pre"))
        self.assertGreater(self.browser.evaluate("seen.size"), 5)
        for name in self.browser.evaluate(fetched):
            self.assertTrue(name.startswith((site, "blob:")), name)

    def test_in_the_viewer_a_click_pins_and_hovering_only_previews(self) -> None:
        self.visit(18, LIVE)
        self.press()
        self.browser.resize(1280, 900)
        self.browser.driver.switch_to.frame(self.part("iframe"))
        self.addCleanup(self.browser.driver.switch_to.default_content)
        self.browser.wait_for("document.querySelector('#queries button')")

        def word(number: int) -> object:
            return self.browser.find(f"#queries button:nth-child({number})")

        def is_chosen(number: int) -> bool:
            return self.browser.comes_true(f"queries.children[{number - 1}].matches('.chosen')")

        word(4).click()
        ActionChains(self.browser.driver).move_to_element(word(1)).perform()
        self.assertTrue(is_chosen(1))
        self.browser.find("#head-2").click()
        self.assertTrue(is_chosen(4))
        word(3).send_keys(Keys.ENTER, Keys.TAB)
        self.assertTrue(is_chosen(4))
        self.browser.find("#head-1").send_keys(Keys.ENTER)
        self.assertTrue(is_chosen(3))

    def test_random_lines_are_cut_into_words_as_a_shell_cuts_them(self) -> None:
        def by_shlex(line: str) -> list[str] | None:
            try:
                return shlex.split(line)
            except ValueError:
                return None

        draw = random.Random(1)
        lines = ["".join(draw.choices("ab -ä🙂\"'\\\t", k=draw.randrange(12))) for _ in range(5000)]
        self.visit(1, RUN)
        ours = self.browser.evaluate(
            "arguments[0].map((line) => { try { return splitWords(line); } catch {} })",
            lines,
        )
        for line, words in zip(lines, ours, strict=True):
            self.assertEqual(words, by_shlex(line), line)
