"""How `./run` chooses between apt, conda and a list, with fake package managers."""

from sandbox import FAKE_CMAKE, FAKE_CONDA, Sandbox


class SetupTest(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.fake("cmake", FAKE_CMAKE)
        self.prefix = self.home / ".cache/clearhead/conda"

    def give_apt(self, missing: str, not_offered: str = "", user: int = 0) -> None:
        """`missing` and `not_offered` are package names between spaces."""
        self.fake("id", f"echo {user}")
        self.fake("dpkg-query", f'[[ " {missing} " == *" $4 "* ]] || echo install ok installed')
        self.fake("apt-cache", f'[[ " {not_offered} " == *" $2 "* ]] || echo Candidate: 1.0')
        self.fake("apt-get", '[[ $2 != install ]] || touch "$STATE/libraries"')

    def installed(self) -> list[str]:
        words = [word for call in self.calls("apt-get") if "install" in call for word in call[2:]]
        return [word for word in words if not word.startswith("-")]

    def test_nothing_missing(self) -> None:
        self.give_apt(missing="")
        self.write(self.home / "libraries")
        self.succeed("build")
        self.assertEqual(self.calls("apt-get"), [])

    def test_libraries_installed_by_hand_are_enough(self) -> None:
        self.give_apt(missing="libfmt-dev")
        self.write(self.home / "libraries")
        self.succeed("build")
        self.assertEqual(self.calls("apt-get"), [])

    def test_apt_names_and_installs_only_what_is_missing(self) -> None:
        self.give_apt(missing="g++ libfmt-dev")
        self.assertIn("g++ libfmt-dev", self.succeed("build").stderr)
        self.assertEqual(self.installed(), ["g++", "libfmt-dev"])

    def test_apt_uses_this_release_s_names(self) -> None:
        self.give_apt("libxtensor-dev xtensor-dev libcatch2-dev catch2", "libxtensor-dev")
        self.succeed("build")
        self.assertEqual(self.installed(), ["xtensor-dev", "libcatch2-dev"])

    def test_sudo(self) -> None:
        self.give_apt(missing="g++", user=1000)
        self.fake("sudo", '[[ $1 != env ]] || "$@"')
        self.succeed("build")
        self.assertIn("install", self.calls("sudo")[-1])

    def test_a_terminal_is_asked_first(self) -> None:
        self.give_apt(missing="g++")
        self.assertEqual(self.start("build", typed="n\n").returncode, 1)
        self.assertEqual(self.calls("apt-get"), [])
        self.assertEqual(self.start("build", typed="\n").returncode, 0)
        self.assertEqual(self.installed(), ["g++"])

    def test_without_root_conda_is_used_once(self) -> None:
        self.give_apt(missing="g++", user=1000)
        self.fake("micromamba", FAKE_CONDA)
        self.succeed("build")
        self.succeed("build")
        file = str(self.project / "environment.yml")
        self.assertEqual(
            self.calls("micromamba"), [["create", "-y", "-p", str(self.prefix), "-f", file]]
        )
        self.assertEqual(self.calls("apt-get"), [])

    def test_a_release_without_a_package_falls_back_on_conda(self) -> None:
        self.give_apt(missing="libxsimd-dev", not_offered="libxsimd-dev")
        self.fake("mamba", FAKE_CONDA)
        self.succeed("build")
        self.assertEqual(self.installed(), [])
        self.assertEqual(self.calls("mamba")[0][:2], ["env", "create"])

    def test_without_conda_every_lacking_package_is_named_and_none_is_installed(self) -> None:
        lacking = "libxsimd-dev libtomlplusplus-dev"
        self.give_apt(missing=f"g++ {lacking} zlib1g-dev", not_offered=lacking)
        errors = self.refuse("build", saying="no package libxsimd-dev, libtomlplusplus-dev,").stderr
        self.assertIn("Install micromamba", errors)
        self.assertIn("cmake --preset plain", errors)
        self.assertEqual(self.installed(), [])
        self.assertFalse(self.build.exists())

    def test_a_handout_is_not_sent_to_a_preset_that_it_lacks(self) -> None:
        (self.project / "CMakePresets.json").unlink()
        self.give_apt(missing="libtomlplusplus-dev", not_offered="libtomlplusplus-dev")
        self.assertNotIn("preset", self.refuse("build", saying="Install micromamba").stderr)

    def test_a_failed_new_environment_is_removed(self) -> None:
        self.fake("micromamba", 'mkdir -p "$4/conda-meta"; exit 1')
        self.refuse("build", saying="could not install")
        self.assertEqual(list(self.prefix.parent.iterdir()), [])
        self.assertFalse(self.build.exists())

    def test_a_failure_leaves_a_folder_that_was_there(self) -> None:
        self.write(self.prefix / "mine")
        self.fake("micromamba", "exit 1")
        self.refuse("build", saying="could not install")
        self.assertTrue((self.prefix / "mine").exists())

    def test_changed_environment_is_updated(self) -> None:
        self.fake("conda", FAKE_CONDA)
        self.succeed("build")
        self.write(self.project / "environment.yml", "dependencies: [zlib]")
        self.succeed("build")
        self.assertEqual([call[1] for call in self.calls("conda")], ["create", "update"])

    def test_forced_conda_builds_with_its_own_cmake(self) -> None:
        self.give_apt(missing="")
        self.fake("micromamba", FAKE_CONDA)
        self.fake("cmake", 'echo "$CMAKE_PREFIX_PATH" >&2', self.home / "env/bin")
        self.environment |= {"CLEARHEAD_SETUP": "conda", "CLEARHEAD_CONDA_PREFIX": "env"}
        self.assertIn(str(self.home / "env"), self.succeed("build").stderr.splitlines())

    def test_a_build_folder_keeps_its_compiler(self) -> None:
        self.write(self.build / "Makefile")
        self.environment["CLEARHEAD_SETUP"] = "conda"
        self.refuse("build", saying="another compiler")

    def test_a_copied_build_folder_does_not_build_the_old_place(self) -> None:
        self.fake("cmake", FAKE_CMAKE)
        self.write(self.home / "libraries")
        self.write(self.home / "old place/CMakeLists.txt")
        for source, afresh in ((self.project, False), (self.home / "old place", True)):
            self.write(self.build / "Makefile")
            self.write(self.build / "CMakeCache.txt", f"CMAKE_HOME_DIRECTORY:INTERNAL={source}\n")
            self.assertEqual("starts afresh" in self.succeed("build").stderr, afresh)
            self.assertEqual(
                ["-S", str(self.project), "-B", str(self.build)] in self.calls("cmake"), afresh
            )

    def test_no_package_manager(self) -> None:
        self.refuse("build", saying="xtensor, xtensor-blas, xsimd and OpenBLAS")

    def test_none_installs_nothing(self) -> None:
        self.give_apt(missing="g++")
        self.environment["CLEARHEAD_SETUP"] = "none"
        self.refuse("build", saying="could not configure")
        self.assertEqual(self.calls("apt-get"), [])

    def test_unknown_route(self) -> None:
        self.environment["CLEARHEAD_SETUP"] = "brew"
        self.refuse("build", saying="apt, conda or none")
