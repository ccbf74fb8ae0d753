// Signals, full disks and divergence: whatever stops a run, its work is there to resume.
#include <set>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/folder_lock.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

using Names = std::set<std::string>;

const Names whole_run{"checkpoint.safetensors", "config.json", "curves.svg",    "metrics.csv",
                      "model.safetensors",      "recipe.toml", "tokenizer.json"};

/// A run with dropout, several batches an epoch and snapshots, so that all its state matters.
struct Training {
    Arguments command(const Arguments& more, const Path& where) const {
        const Path text = source_path("tests/version-1");
        return Arguments{"train",
                         "--out",
                         where,
                         "--train-source",
                         text / "train.de",
                         "--train-target",
                         text / "train.en",
                         "--batch-tokens",
                         "12",
                         "--average",
                         "4",
                         "--average-every",
                         "9"} +
               smallest_model + more;
    }

    Outcome train(const Arguments& more, const std::string& script = R"(exec "$@")") const {
        return run_in_shell(fmt::format("out='{}'\n{}", out.string(), script), command(more, out));
    }

    /// Runs `then` as soon as the file exists. If the run ends first, there is nothing to wait for.
    Outcome train_until(const std::string& file, const std::string& then,
                        const Arguments& more) const {
        return train(more, fmt::format(R"("$@" &
            while [ ! -e "$out/{}" ] && kill -0 $! 2>/dev/null; do :; done
            {}; wait $!)",
                                       file, then));
    }

    Names files() const {
        Names names;
        for (const auto& entry : std::filesystem::directory_iterator(out)) {
            names.insert(entry.path().filename());
        }
        return names;
    }

    /// Resumes, and compares the result with a run that was never stopped.
    void check_finishes(const Arguments& more) const {
        REQUIRE(train(more + Arguments{"--resume"}).status == 0);
        REQUIRE(run("clearhead", command(more, folder / "unbroken")).status == 0);
        CHECK((read_file(out / "model.safetensors") ==
               read_file(folder / "unbroken/model.safetensors")));
        CHECK(files() == whole_run);
    }

    ScratchFolder folder;
    Path out = folder / "run";
};

const Arguments endless{"--steps", "1000000000", "--save-every", "50"};

}  // namespace

TEST_CASE("after kill -9 during any file's writing, a run resumes to the same bits", "[lost]") {
    const Training training;
    const Arguments recipe{"--steps", "30", "--save-every", "2"};
    for (const char* file : {".clearhead-draft/checkpoint.safetensors.clearhead-draft",
                             ".clearhead-draft/model.safetensors", ".clearhead-whole",
                             "recipe.toml", ".clearhead-draft/curves.svg", ".clearhead-whole"}) {
        const Outcome killed =
            training.train_until(file, "kill -KILL $!", recipe + Arguments{"--resume"});
        CHECK_THAT(killed.errors, !ContainsSubstring("error"));
        if (std::filesystem::exists(training.out / "config.json")) {
            CHECK_NOTHROW(load_translator(training.out));
        }
    }
    training.check_finishes(recipe);
}

TEST_CASE("a disk that fills keeps the last checkpoint, and no half-written file", "[lost]") {
    const Training training;
    const Arguments recipe{"--steps", "30", "--save-every", "5"};
    const std::string full_disk = R"(ulimit -f 20; exec "$@")";  // at most 20 kB in a file
    check_refusal(training.train(recipe, full_disk), "checkpoint.safetensors: File too large");
    CHECK_FALSE(std::filesystem::exists(training.out));

    REQUIRE(training.train(recipe + Arguments{"--resume", "--minutes", "1e-9"}).status == 0);
    const std::string checkpoint = read_file(training.out / "checkpoint.safetensors");
    check_refusal(training.train(recipe + Arguments{"--resume"}, full_disk), "cannot write");
    CHECK((read_file(training.out / "checkpoint.safetensors") == checkpoint));
    CHECK(training.files() == whole_run);
    training.check_finishes(recipe);
}

TEST_CASE("Ctrl-C or kill saves the very step that was reached, and says how to go on", "[lost]") {
    const Training training;
    const std::string kill = GENERATE("kill -INT $!", "kill -TERM $!");
    const Outcome outcome =
        training.train_until("curves.svg", kill, endless + Arguments{"--overwrite"});
    const Size steps = read_lines(training.out / "metrics.csv").size() - 1;
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors,
               ContainsSubstring(fmt::format("interrupted and saved after step {} of", steps)) &&
                   ContainsSubstring("with --resume in place of --overwrite"));
    CHECK_THAT(training.train({"--resume", "--minutes", "1e-9"}).errors,
               ContainsSubstring(fmt::format("resuming after step {}\n", steps)));
}

TEST_CASE("weights that stop being finite never replace a checkpoint", "[lost]") {
    const Training training;
    // The first update is about the rate itself, and 1e300 / 400 is beyond a float.
    check_refusal(training.train({"--steps", "1", "--learning-rate", "1e300"}),
                  "diverged at step 1");
    CHECK_FALSE(std::filesystem::exists(training.out / "checkpoint.safetensors"));
    CHECK_FALSE(std::filesystem::exists(training.out / "model.safetensors"));
}

TEST_CASE("two runs cannot share a folder", "[lost]") {
    const Training training;
    const FolderLock other_run(training.out);
    check_refusal(training.train({"--steps", "1", "--overwrite"}), "another run is writing to");
    CHECK(training.files().empty());
}

TEST_CASE("output that cannot be written is an error, as is input that cannot be read", "[lost]") {
    check_refusal(run_in_shell(R"(exec "$@" </)", {"tokenize"}), "cannot read standard input");
    if (!has_full_device()) {
        return;
    }
    const Path model = source_path("tests/version-1/run");
    const Path text = source_path("tests/version-1/train.en");
    for (const Arguments& command :
         {Arguments{"translate", "--model", model}, Arguments{"tokenize"}, Arguments{"bleu", text},
          Arguments{"score", "--model", model, "--source", text, "--target", text},
          Arguments{"train", "--help"}}) {
        check_refusal(run_in_shell(R"(exec "$@" >/dev/full)", command, read_file(text)),
                      "cannot write to standard output");
    }
    check_refusal(run_in_shell(R"(exec "$@" >/dev/full)", {"tokenize"}, std::string(9000, '\n')),
                  "cannot write to standard output: No space left");
}

TEST_CASE("a name for an open file is written to, and not replaced", "[lost]") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_in_shell(fmt::format(R"(exec "$@" 3>'{}')", (folder / "page").string()),
                     {"attention", "--out", "/dev/fd/3", "Hallo"});
    CHECK(outcome.status == 0);
    CHECK_THAT(read_file(folder / "page"), ContainsSubstring("</html>"));
}
