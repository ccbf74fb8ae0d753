"""./run docs, with and without a way to get Emscripten."""

import shutil

from sandbox import FAKE_CONDA, ROOT, Sandbox


class DocsTest(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        for file in ("docs/site/environment.yml", "src/web/environment.yml"):
            self.write(self.project / file)
            shutil.copy(ROOT / file, self.project / file)
        self.allow("ln")
        for program in ("python3", "emcmake", "cmake"):
            self.fake(program)

    def book_commands(self) -> list[list[str]]:
        return [call[1:-2] for call in self.calls("python3")]

    def test_emscripten_is_installed_and_its_programs_go_into_the_pages(self) -> None:
        self.fake("micromamba", FAKE_CONDA)
        self.succeed("docs", "--pdf")
        installed = [call[-1] for call in self.calls("micromamba")]
        self.assertIn(str(self.project / "src/web/environment.yml"), installed)
        site = ["site", "--pdf", "--programs", str(self.build / "web/bin")]
        self.assertEqual(self.book_commands(), [site, ["pdf"]])

    def test_without_emscripten_the_pages_are_built_and_it_says_so(self) -> None:
        self.assertIn("no live panels", self.succeed("docs").stderr)
        self.fake("micromamba", "exit 1")
        self.assertIn("no live panels", self.succeed("docs").stderr)
        self.assertEqual(self.book_commands(), [["site"], ["site"]])

    def test_emscripten_can_be_declined(self) -> None:
        self.fake("micromamba", FAKE_CONDA)
        self.assertEqual(self.start("docs", typed="y\nn\n").returncode, 0)
        self.assertEqual(self.book_commands(), [["site"]])

    def test_a_failed_build_is_an_error(self) -> None:
        self.fake("micromamba", FAKE_CONDA)
        self.fake("cmake", "exit 1")
        self.refuse("docs", saying="--no-panels")
        self.succeed("docs", "--no-panels")

    def test_an_unknown_option_is_refused(self) -> None:
        self.refuse("docs", "--epub", saying="--epub")
