// Every release must open and resume the files in tests/version-2. The expected values are those of
// the release that wrote them.
#include <string>

#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

/// The old files, and the published models that they rest on, in a place where they never were.
struct Copy {
    Copy() {
        for (const char* name : {"version-2", "published"}) {
            std::filesystem::copy(source_path("tests") / name, folder / name,
                                  std::filesystem::copy_options::recursive);
        }
        write_file(line, "A man is reading.\n");
    }

    double score(const std::string& name) const {
        const Arguments text = name == "t5-adapter" ? Arguments{"--source", line, "--target", line}
                                                    : Arguments{"--text", line};
        const Outcome outcome = run("clearhead", Arguments{"score", "--model", old / name} + text);
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        return std::stod(outcome.output.substr(outcome.output.rfind('-')));
    }

    Outcome resume(const std::string& name) const {
        const Arguments text = name == "t5-adapter" ? Arguments{"--train-pairs", old / "pairs.tsv"}
                                                    : Arguments{"--text", old / "text.txt"};
        return run("clearhead", Arguments{"train", "--resume", "--out", old / name} + text);
    }

    ScratchFolder folder;
    Path old = folder / "version-2";
    Path line = folder / "line";
};

}  // namespace

TEST_CASE("a run or an adapter of format 2 opens, and resumes as it would have", "[version-2]") {
    const auto [name, before, after] =
        GENERATE(table<std::string, double, double>({{"run", -47.1101, -48.8604},
                                                     {"adapter", -54.1184, -49.8467},
                                                     {"own-adapter", -46.0393, -46.1739},
                                                     {"t5-adapter", -50.8578, -49.3590}}));
    CAPTURE(name);
    const Copy copy;
    CHECK(copy.score(name) == Approx(before).margin(1e-3));
    CHECK_THAT(copy.resume(name).errors, ContainsSubstring("resuming after step 3"));
    CHECK(copy.score(name) == Approx(after).margin(0.02));
}

TEST_CASE("an old adapter that has been resumed outlives a change to its base", "[version-2]") {
    const Copy copy;
    REQUIRE(copy.resume("own-adapter").status == 0);
    REQUIRE(copy.resume("run").status == 0);
    CHECK(copy.score("own-adapter") == Approx(-46.1739).margin(0.02));
}

TEST_CASE("an old sweep goes on with its own settings and held-out text", "[version-2]") {
    const Copy copy;
    CHECK_THAT(
        run("clearhead", {"sweep", copy.old / "sweep.toml", "--out", copy.old / "sweep"}).output,
        ContainsSubstring("4968") && ContainsSubstring("6.62") && ContainsSubstring(" finished"));
}
