// No command harms a file that it was not asked to replace, or before its replacement is whole.
#include <fmt/format.h>

#include "clearhead/platform/replacing.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const Path old = source_path("tests/version-1");
const Arguments four_pairs{"--train-source", old / "train.de", "--train-target", old / "train.en"};

/// A folder that must be the same afterwards: a finished run, or some files of the user's.
struct Precious {
    void hold_a_run() const { std::filesystem::copy(old / "run", folder.path()); }

    /// Runs the command from within the folder, after `prepare` in the same shell.
    void refuses(const Arguments& command, const std::string& cause,
                 const std::string& prepare = "true",
                 const std::string& launch = R"(exec "$@")") const {
        CAPTURE(command);
        const auto before = files_in(folder.path());
        check_refusal(
            run_in_shell(fmt::format("cd '{}'; {}; {}", folder.path().string(), prepare, launch),
                         command),
            cause);
        CHECK((files_in(folder.path()) == before));
    }

    ScratchFolder folder;
};

Arguments train(const Arguments& more) {
    return Arguments{"train"} + smallest_model + four_pairs + more;
}

}  // namespace

TEST_CASE("--overwrite keeps the old run until the new one is whole and sound", "[kept]") {
    const Precious run;
    run.hold_a_run();
    const Arguments again = train({"--out", ".", "--overwrite", "--steps", "20"});
    run.refuses(again, "File too large", "ulimit -f 20");
    run.refuses(again + Arguments{"--learning-rate", "10", "--warmup", "0"}, "is as it was");
}

TEST_CASE("a signal before the first step writes nothing", "[kept]") {
    const Precious run;
    run.hold_a_run();
    // The signal is sent while the program waits for its text, which comes through a pipe.
    const ScratchFolder elsewhere;
    const Path pipe = elsewhere / "pairs";
    run.refuses({"train", "--out", ".", "--overwrite", "--train-pairs", pipe},
                "nothing was written", fmt::format("pipe='{}'; mkfifo $pipe", pipe.string()),
                R"("$@" & { kill -TERM $!; printf 'Ja.\tYes.\n'; } >$pipe; wait $!)");
}

TEST_CASE("no --out leads a command onto a model", "[kept]") {
    const Precious run;
    run.hold_a_run();
    for (const Arguments& command :
         {Arguments{"compact"}, Arguments{"export"}, Arguments{"attention", "Hund"},
          Arguments{"sweep", "recipe.toml"}, train({})}) {
        run.refuses(command + Arguments{"--out", ""}, "--out");
    }
    run.refuses({"compact", "--out", "absent/.."}, "is not empty");
    for (const char* file : {"model.safetensors", "checkpoint.safetensors", "config.json",
                             "tokenizer.json", "recipe.toml", "absent/../recipe.toml"}) {
        run.refuses({"attention", "Hund", "--out", file}, file);
        run.refuses({"export", "--out", file}, file);
    }
}

TEST_CASE("a page replaces an earlier page of any name, and nothing beside it", "[kept]") {
    const ScratchFolder folder;
    write_file(folder / "page.part", "a download");
    for (const char* sentence : {"Hund", "Katze"}) {
        REQUIRE(run("clearhead", {"attention", sentence, "--out", folder / "page"}).status == 0);
        CHECK_THAT(read_file(folder / "page"), ContainsSubstring(sentence));
    }
    CHECK(read_file(folder / "page.part") == "a download");
}

TEST_CASE("training and sweeps leave alone the user's files that have their files' names",
          "[kept]") {
    const std::string name = GENERATE("recipe.toml", "metrics.csv", "tokenizer.json", "config.json",
                                      "curves.svg", "model.safetensors", "checkpoint.safetensors");
    const Precious project;
    write_file(project.folder / name, "steps = 1\n");
    project.refuses(train({"--out", "."}), name + " is no part of a run");
    project.refuses(train({"--out", ".", "--overwrite"}), name + " is no part of a run");

    const ScratchFolder elsewhere;
    write_file(elsewhere / "sweep.toml", "steps = 1\n[[run]]\nname = 'a'\n");
    const Precious results;
    for (const std::string file : {"results.csv", "results.md", "curves.svg"}) {
        write_file(results.folder / file, "mine");
        results.refuses({"sweep", elsewhere / "sweep.toml", "--out", "."},
                        file + " is no part of a sweep");
        std::filesystem::remove(results.folder / file);
    }
}

TEST_CASE("a run that cannot begin says so first, and leaves no folder", "[kept]") {
    const Precious nothing;
    nothing.refuses(train({"--out", "a/b", "--freeze", "nose"}), "cannot freeze 'nose'");
    if (std::filesystem::exists("/proc/self")) {  // where not even root can write
        const Outcome outcome = run("clearhead", train({"--out", "/proc"}));
        check_refusal(outcome, "cannot write in /proc");
        CHECK_THAT(outcome.errors, !ContainsSubstring("step"));
    }
}

TEST_CASE("files that were whole when their writer died take their places", "[kept]") {
    const ScratchFolder folder;
    write_file(folder / "a", "new");
    write_file(folder / "b", "old");
    write_file(folder / ".clearhead-whole/b", "new");
    finish_replacing(folder.path());
    CHECK(files_in(folder.path()) ==
          std::map<std::string, std::string>{{"a", "new"}, {"b", "new"}});
}
