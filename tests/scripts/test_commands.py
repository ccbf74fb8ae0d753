"""What each command of `./run` builds and starts, with a fake CMake and fake programs."""

import os
import pty
import subprocess

from sandbox import FAKE_CMAKE, Sandbox

FAKE_CLEARHEAD = """
case $1 in
    train)
        while [[ $1 != --out ]]; do shift; done
        mkdir -p "$2" ;;
    translate) awk '{ print "translated " $0 }' ;;
    bleu) awk 'END { print "BLEU of " NR " lines" }' ;;
esac
"""
OLD_HUB_CLIENT = """
mkdir -p "$HOME/snapshot"
for name in config.json model.safetensors; do
    [[ $name != ${!#} ]] || : >"$HOME/snapshot/$name"
done
echo "$HOME/snapshot"
"""
PART_ONE = [f"ch{number:02}" for number in range(1, 11)]


class CommandsTest(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.write(self.home / "libraries")
        self.fake("cmake", FAKE_CMAKE)
        self.fake("clearhead", FAKE_CLEARHEAD, self.build / "bin")
        for name in PART_ONE:
            self.write(self.project / f"chapters/{name[2:]}-topic/main.cpp")
            self.fake(name, f"echo output of {name}", self.build / "bin")
        self.write(self.project / "data/captions/test.de", "eins\nzwei\n")
        self.write(self.project / "data/captions/test.en", "one\ntwo\n")
        self.write(self.project / "data/multi30k/raw/test_2016_flickr.de.gz", "drei\n")

    def targets(self) -> list[str]:
        call = self.calls("cmake")[-1]
        return call[call.index("--target") + 1 :]

    def test_help_and_unknown_command(self) -> None:
        self.assertIn("chapter N", self.succeed("help").stdout)
        self.refuse("tset", saying="no command 'tset'")

    def test_tour(self) -> None:
        output = self.succeed().stdout
        built = [call[-1] for call in self.calls("cmake") if "--target" in call]
        self.assertEqual(built, [*PART_ONE, "clearhead"])  # each only when it is needed
        self.assertRegex(output, "(?s)" + ".*".join(f"output of {name}" for name in PART_ONE))
        self.assertRegex(output, r"German +zwei\nModel +translated zwei\nReference +two")
        self.assertRegex(output, r"synthetic.*\nBLEU of 2 lines")
        self.assertNotIn("data/models/de-en", output)
        self.assertFalse((self.project / "runs").exists())

    def test_tour_uses_the_shipped_model(self) -> None:
        (self.project / "data/models/de-en").mkdir(parents=True)
        self.assertIn("translated Zwei Kinder", self.succeed().stdout)
        self.assertEqual(self.calls("clearhead")[-1], ["translate"])

    def test_tour_on_a_terminal_gives_the_shipped_model_s_notice_once(self) -> None:
        (self.project / "data/models/de-en").mkdir(parents=True)
        notice = '[[ $1 != translate || ! -t 1 ]] || echo "knows only photo captions"'
        self.fake("clearhead", notice + FAKE_CLEARHEAD, self.build / "bin")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(
            [self.project / "run"],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=terminal,
            timeout=120,
            check=True,
        )
        shown = b""
        while b"What next" not in shown:
            shown += os.read(screen, 4096)
        self.assertIn(b"translated Zwei Kinder", shown)
        self.assertEqual(shown.count(b"only photo captions"), 1)

    def test_model_with_a_client_that_heeds_only_its_last_pattern(self) -> None:
        self.fake("hf", OLD_HUB_CLIENT)
        folder = self.home / "snapshot"
        self.assertEqual(self.succeed("model", "gpt2").stdout, f"{folder}\n")
        self.assertTrue((folder / "model.safetensors").exists())
        (folder / "config.json").unlink()
        self.fake("hf", 'echo "$HOME/snapshot"')
        self.refuse("model", "gpt2", saying="no config.json")

    def test_chapter(self) -> None:
        for number in ("8", "08"):
            self.assertEqual(self.succeed("chapter", number, "a b").stdout, "output of ch08\n")
            self.assertEqual(self.targets(), ["ch08"])
        self.assertEqual(self.calls("ch08"), [["a b"], ["a b"]])

    def test_unknown_chapter(self) -> None:
        for number in ("99", "three", "*"):
            self.refuse("chapter", number, saying=f"no chapter '{number}'")
        self.refuse("chapter", saying="03-topic")

    def test_ctest_gets_the_arguments_and_decides_the_status(self) -> None:
        self.fake("ctest", "exit 8")
        self.assertEqual(self.start("test", "-R", "ch03").returncode, 8)
        self.assertEqual(self.targets(), ["all"])
        self.assertEqual(self.calls("ctest")[0][-2:], ["-R", "ch03"])

    def test_build_folder_is_relative_to_the_caller(self) -> None:
        self.environment["CLEARHEAD_BUILD"] = "other build"
        self.succeed("build")
        self.assertTrue((self.home / "other build/Makefile").exists())

    def test_memory_limits_the_jobs(self) -> None:
        self.fake("nproc", "echo 100000")
        self.succeed("build")
        call = self.calls("cmake")[-1]
        self.assertIn(int(call[call.index("--parallel") + 1]), range(1, 100000))

    def test_multi30k(self) -> None:
        result = self.succeed("multi30k", "--preset=base", "--epochs", "2", "--from", "my data")
        self.assertEqual(result.stdout, "BLEU of 1 lines\n")
        self.assertIn("-DFROM=my data", [call[0] for call in self.calls("cmake")])
        out = self.project / "runs/multi30k-base"
        train = " ".join(self.calls("clearhead")[0])
        self.assertIn("train --resume --epochs 2", train)
        self.assertIn(f"--pair de-en --preset base --out {out}", train)
        self.assertEqual((out / "test2016.en").read_text(), "translated drei\n")

    def test_translations_are_replaced_only_by_whole_ones(self) -> None:
        out = self.project / "runs/multi30k-sprint"
        earlier = {"test2016.en": "earlier", "test2016.en.part": "the reader's own"}
        for name, text in earlier.items():
            self.write(out / name, text)
        self.fake("clearhead", "[[ $1 == train ]] || { echo half; exit 3; }", self.build / "bin")
        self.assertEqual(self.start("multi30k").returncode, 3)
        self.assertEqual({file.name: file.read_text() for file in out.iterdir()}, earlier)

        self.fake("clearhead", FAKE_CLEARHEAD, self.build / "bin")
        self.succeed("multi30k")
        later = earlier | {"test2016.en": "translated drei\n"}
        self.assertEqual({file.name: file.read_text() for file in out.iterdir()}, later)
        self.assertEqual(len({file.stat().st_mode for file in out.iterdir()}), 1)

    def test_interrupted_training_is_not_scored(self) -> None:
        self.fake("clearhead", "exit 130", self.build / "bin")
        self.assertEqual(self.start("multi30k").returncode, 130)
        self.assertEqual(len(self.calls("clearhead")), 1)

    def test_authoring_commands(self) -> None:
        self.fake("python3")
        self.succeed("docs")
        self.succeed("pages", "--check")
        self.succeed("record", "14")
        expected = [["site"], ["sync", "--check"], ["record", "14"]]
        self.assertEqual(
            self.calls("python3"),
            [["src/tools/book", *words, "--build", str(self.build)] for words in expected],
        )

    def test_bench(self) -> None:
        self.fake("my-python")
        self.environment["CLEARHEAD_PYTHON"] = "my-python"
        self.succeed("bench", "--steps", "5")
        script = str(self.project / "tests/bench/compare.py")
        self.assertEqual(self.calls("my-python"), [[script, "--steps", "5"]])
