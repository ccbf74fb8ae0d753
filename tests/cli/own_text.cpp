// train --text, and the commands that use its model.
#include <string>

#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const std::string verse = "Für 猫:\n\tone, two\n    three!\n\n";

std::string repeated(const std::string& text) {
    std::string all;
    for (int i = 0; i < 80; ++i) {
        all += text;
    }
    return all;
}

struct Trial {
    Trial() { write_file(folder / "text", repeated(verse)); }

    Outcome train(const std::string& out, const Arguments& flags,
                  const std::string& file = "text") const {
        return run("clearhead", Arguments{"train", "--text", folder / file, "--out", folder / out} +
                                    small + flags);
    }
    std::string weights(const std::string& out) const {
        return read_file(folder / out / "model.safetensors");
    }

    ScratchFolder folder;
    Arguments small{"--layers",     "1",  "--d-model",      "32",  "--d-ff",       "32",
                    "--max-length", "32", "--batch-tokens", "128", "--vocabulary", "264",
                    "--threads",    "1"};
};

}  // namespace

TEST_CASE("a model learns a verse with its layout, and writes past its context", "[own-text]") {
    const Trial trial;
    const Outcome trained = trial.train("run", {"--steps", "300", "--learning-rate", "0.01"});
    CHECK_THAT(trained.errors, ContainsSubstring("bits per byte") && ContainsSubstring("sample: "));
    const Outcome written = run("clearhead", {"generate", "--model", trial.folder / "run",
                                              "--temperature", "0", "--tokens", "90", verse});
    CHECK(written.output.substr(0, 3 * verse.size()) == verse + verse + verse);
    CHECK_THAT(written.errors,
               ContainsSubstring("the context holds 32 tokens, so the oldest 4 are dropped"));
    CHECK_THAT(run("clearhead",
                   {"score", "--model", trial.folder / "run", "--text", trial.folder / "text"})
                   .output,
               ContainsSubstring("bits per byte 0."));
    CHECK(
        run("clearhead", {"tokenize", "--model", trial.folder / "run", "--ids"}, "~\t\n").output ==
        "130 13\n");
    CHECK(trial.train("tuned", {"--init", trial.folder / "run", "--steps", "2"}).status == 0);
}

TEST_CASE("a stopped run, or a file from Windows, gives the same model", "[own-text]") {
    const Trial trial;
    REQUIRE(trial.train("whole", {"--steps", "6"}).status == 0);
    trial.train("broken", {"--steps", "6", "--minutes", "1e-9"});
    CHECK_THAT(trial.train("broken", {"--resume"}).errors,
               ContainsSubstring("resuming after step 1"));
    CHECK(trial.weights("broken") == trial.weights("whole"));

    write_file(trial.folder / "dos",
               "\xEF\xBB\xBF" + repeated("Für 猫:\r\n\tone, two\r\n    three!\r\n\r\n"));
    trial.train("windows", {"--steps", "6"}, "dos");
    CHECK(trial.weights("windows") == trial.weights("whole"));
}

TEST_CASE("a sweep takes a text", "[own-text]") {
    const Trial trial;
    write_file(trial.folder / "s.toml",
               "text = 'text'\nsteps = 2\n[[run]]\nname = 'a'\nkv_heads = 2\n");
    const Outcome outcome = run(
        "clearhead",
        Arguments{"sweep", trial.folder / "s.toml", "--out", trial.folder / "sweep"} + trial.small);
    CHECK_THAT(outcome.output, ContainsSubstring("finished"));
    CHECK_THAT(read_file(trial.folder / "sweep/a/tokenizer.json"), ContainsSubstring("bytes"));
}

TEST_CASE("what is no text, or no language model, is refused", "[own-text]") {
    const Trial trial;
    write_file(trial.folder / "empty", "\n");
    write_file(trial.folder / "latin", "ok\nF\xFCr");
    check_refusal(trial.train("run", {}, "empty"), "has no text");
    check_refusal(trial.train("run", {}, "latin"), "line 2: not valid UTF-8");
    check_refusal(trial.train("run", {"--preset", "tiny"}), "tokenizer = bytes");
    check_refusal(trial.train("run", {"--architecture", "encoder-only"}), "decoder-only");
    CHECK_FALSE(std::filesystem::exists(trial.folder / "run"));
}

TEST_CASE("our own line models generate, fill, score and show their attention", "[own-text]") {
    const ScratchFolder folder;
    const std::string kind = GENERATE("encoder-only", "decoder-only");
    write_file(folder / "lines", repeated("A dog runs.\n"));
    const Arguments model{"--model", folder / "run"};
    run("clearhead", Arguments{"train", "--architecture", kind, "--train-lines", folder / "lines",
                               "--out", folder / "run", "--steps", "150", "--batch-tokens", "50",
                               "--warmup", "10", "--learning-rate", "0.02", "--dropout", "0"} +
                         smallest_model);
    const Arguments ask = kind == "encoder-only" ? Arguments{"fill", "A [MASK] runs."}
                                                 : Arguments{"generate", "--temperature", "0", "A"};
    CHECK_THAT(run("clearhead", ask + model).output,
               Catch::Matchers::StartsWith(kind == "encoder-only" ? "dog\t" : " dog runs.\n"));
    CHECK_THAT(run("clearhead", Arguments{"score", "--text", folder / "lines"} + model).output,
               ContainsSubstring(kind == "encoder-only" ? "tokens 320" : "tokens 400"));
    write_file(folder / "long", repeated("A dog runs. "));
    check_refusal(run("clearhead", Arguments{"score", "--text", folder / "long"} + model),
                  "line 1 has 321 tokens");
    CHECK(run("clearhead",
              Arguments{"attention", "--out", folder / "a.html", "A dog [MASK]."} + model)
              .status == 0);
    if (kind == "encoder-only") {  // the full stop is the one that training saw, with no space
        CHECK_THAT(read_file(folder / "a.html"), ContainsSubstring(R"(mask>",".",)"));
    }
}
