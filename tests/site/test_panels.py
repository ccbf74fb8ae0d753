"""The panels as a reader handles them."""

import random
import re
import shlex
import time

from visiting import LIVE, ROOT, RUN, SITE, BrowserTest

# isort: split
from selenium.webdriver import ActionChains, Keys
from serving import served
from site_trials import problems_from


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
            entry.send_keys(Keys.END, Keys.BACKSPACE * 2, number)
        self.assertEqual(self.weights(), ["0.9997", "0.0003"])
        self.part("[type=reset]").click()
        self.browser.wait_for("document.querySelector('[data-title=Z]')")
        self.assertEqual(self.weights(), ["0.8808", "0.1192"])

    def touch(self, entry: object, *path: tuple[int, int]) -> None:
        self.need_chromium()
        box = self.browser.evaluate("arguments[0].getBoundingClientRect()", entry)
        for i, (x, y) in enumerate([(0, 0), *path]):
            points = [{"x": box["x"] + 9 + x, "y": box["y"] + 9 + y}]
            kind = "touchMove" if i > 0 else "touchStart"
            self.browser.ask("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        self.browser.ask("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def test_scrolling_from_an_entry_leaves_it_alone(self) -> None:
        self.visit(3, LIVE)
        self.touch(self.part("input"), (9, -12), (16, -40), (30, -120))
        self.assertEqual(self.part("input").get_property("value"), "2")

    def test_mouse_keys_and_finger_each_move_an_entry(self) -> None:
        for move in [
            lambda entry: (
                ActionChains(self.browser.driver).drag_and_drop_by_offset(entry, 40, 0).perform()
            ),
            lambda entry: entry.send_keys(Keys.ARROW_UP * 10),
            lambda entry: self.touch(entry, (20, 0), (40, 0)),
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

    def test_nothing_of_a_readers_training_is_lost_unasked(self) -> None:
        def sample() -> str:
            self.browser.evaluate("document.querySelector('[data-title^=Your]')?.remove()")
            self.part("[name=--prompt]").send_keys(Keys.ENTER)
            self.browser.wait_for("document.querySelector('[data-title^=Your]')")
            return self.text('[data-title="Your sample"] pre')

        self.visit(29, LIVE)
        self.fill("--steps", "10000")
        self.fill("--prompt", "<i>Two")
        self.part("[value=learn]").click()
        self.browser.wait_for(f"document.querySelector('{LIVE} img')")
        self.assertTrue(sample().startswith("<i>Two"))
        self.fill("--temperature", "-1")
        self.part("[value=learn]").click()
        self.assertEqual(self.text(".errors"), "“Temperature” must be a number from 0 to 5.")
        self.assertEqual(self.text(".status"), "Running…")

        self.fill("--temperature", "1")
        self.press(".stop")
        self.part("[type=reset]").click()
        self.browser.driver.switch_to.alert.dismiss()
        self.assertNotEqual(sample(), sample())
        self.fill("--tokens", "1")
        self.assertLess(len(sample()), 30)

    def test_a_message_names_fields_and_no_flags(self) -> None:
        self.visit(17, LIVE)
        self.fill("--beam", "11")
        self.press()
        self.assertEqual(self.text(".errors"), "“Beam” must be a whole number from 1 to 10.")
        message = "--beam is wrong; --max-tokens allows up to 9 (see --help)"
        worded = self.browser.evaluate(
            "inPanelWords(arguments[0].form, arguments[1])", self.part("input"), message
        )
        self.assertEqual(worded, "“Beam” is wrong")

    def test_only_this_runs_pictures_are_shown(self) -> None:
        self.visit(5, RUN)
        for arguments, has_pictures in [("--figures pics", True), ("--heads 2", False)]:
            self.fill("arguments", arguments)
            self.press()
            self.assertEqual("Written: " in self.text(".output"), has_pictures)

    def test_a_load_that_partly_fails_says_so(self) -> None:
        self.visit(16, LIVE)
        self.browser.evaluate(
            "window.eval(arguments[0])",
            "void (loadScript = (load => src => load(src.replace('de-en-0', 'gone')))(loadScript))",
        )
        self.press()
        self.browser.evaluate("new Promise((resume) => setTimeout(resume, 2000))")
        self.assertIn("cannot load", self.text(".errors"))
        self.assertEqual(self.text(".status"), "")
        self.browser.errors()

    def test_what_a_page_cannot_do_says_that_it_needs_a_laptop(self) -> None:
        for chapter, arguments in [
            (22, "--cost"),
            (26, "--measure"),
            (26, "./run chapter 26 --data data/multi30k"),
            (35, "--model runs/spam"),
            (40, "--text shakespeare.txt"),
            (30, './run chapter 30 --model "$(./run model gpt2)"'),
            (3, "./run exercise 3"),
        ]:
            with self.subTest(chapter):
                self.visit(chapter, RUN)
                self.fill("arguments", arguments)
                self.press()
                self.assertIn("needs a laptop", self.text(".output") + self.text(".errors"))

    def test_without_by_hand_a_chapter_has_its_data_or_needs_a_laptop(self) -> None:
        for page in sorted(ROOT.glob("chapters/*/README.md")):
            if "<!-- run: --by-hand" not in page.read_text():
                continue
            with self.subTest(page.parent.name):
                self.visit(int(page.parent.name[:2]), RUN)
                self.fill("arguments", "")
                self.part("[type=submit]").click()
                self.browser.wait_for(f"document.querySelector('{RUN} pre')?.textContent")
                time.sleep(2)  # the experiments take minutes, but they read their data first
                self.assertNotRegex(self.text("pre"), "error: (?!.*needs a laptop)")
                self.assertEqual(self.text(".errors"), "")

    def test_every_command_of_the_book_can_be_pasted_even_from_a_phone(self) -> None:
        pages = "".join(page.read_text() for page in ROOT.glob("chapters/**/*.md"))
        commands = {c for c in re.findall(r"\./run chapter \d[^`\n]*", pages) if "$(" not in c}
        self.assertGreater(len(commands), 80)
        self.visit(1, RUN)
        for command in commands:
            _, _, chapter, *words = shlex.split(command, comments=True)
            from_phone = re.sub(r'"(.*?)"', r"“\1”", command).replace(" --", " —")
            for line in (command, from_phone):
                ours = self.browser.evaluate("chapterArguments(...arguments)", line, int(chapter))
                self.assertEqual(ours, words, line)

    def test_reset_brings_back_the_chapters_arguments(self) -> None:
        self.visit(19, RUN)
        self.fill("arguments", "--help")
        self.press()
        self.assertIn("--by-hand", self.text("pre"))
        self.press("[type=reset]")
        self.assertEqual(self.part("[name=arguments]").get_property("value"), "--by-hand")
        self.assertEqual(self.text(".output"), "")

    def test_results_fit_a_phone_and_can_be_read_in_the_dark(self) -> None:
        self.need_chromium()
        for chapter in (4, 17, 31):
            self.visit(chapter, LIVE)
            self.press()
            for scheme in ("dark", "light"):
                self.browser.imitate(scheme=scheme)
                self.assertEqual(problems_from(self.browser, "contrastProblems"), [])
            self.assertEqual(problems_from(self.browser, "frameProblems"), [])

    def test_from_a_host_the_model_loads_only_when_asked_and_shows_progress(self) -> None:
        site = self.enterContext(served(SITE.parent)) + "/html"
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
        self.browser.evaluate("heads.click()")  # as between two of its buttons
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
