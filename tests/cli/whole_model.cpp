// The two one-page programs are second implementations, so they and the library check each other.
#include <fmt/ranges.h>

#include <cstdlib>
#include <string>

#include "clearhead/decode/generation.hpp"
#include "clearhead/formats/model_files.hpp"
#include "support/published.hpp"
#include "support/support.hpp"

using namespace clearhead;

TEST_CASE("The one-page program gives the library's translations") {
    const Lines german = {
        "Ein Hund läuft über die Wiese.",
        "Zwei Kinder spielen mit einem roten Ball am Strand.",
        "Eine alte Frau, die einen blauen Hut trägt, verkauft Obst auf dem Markt.",
        "Drei Männer in orangefarbenen Westen reparieren eine Straße, während ein Junge zusieht.",
        "Ein Mädchen im grünen Kleid springt in einen See.",
        "Die Musiker stehen auf der Bühne und das Publikum klatscht.",
        "Hund",
    };
    const Lines english = load_translator(shipped_model_folder()).translate(german, {.width = 1});
    const test::Outcome outcome = test::run("whole_model", german);
    CHECK(outcome.status == 0);
    CHECK(outcome.output == fmt::format("{}\n", fmt::join(english, "\n")));
}

TEST_CASE("The one-page program refuses a sentence that is too long") {
    const test::Outcome outcome = test::run("whole_model", {std::string(2000, '?')});
    CHECK(outcome.status == 1);
    CHECK(outcome.errors.find("at most 256") != std::string::npos);
}

TEST_CASE("The one-page Llama writes the library's text", "[llama]") {
    const char* real = std::getenv("CLEARHEAD_LLAMA");  // .ci/run published names SmolLM2
    const std::string folder = real != nullptr ? real : test::tiny("llama");
    const TextModel model = open_model(folder);
    for (const char* prompt : {"The capital of France is", "Once upon a time", "def add(a, b):"}) {
        std::string expected;
        for (const TokenId token :
             generate(model, prompt, {.tokens = 40, .sampling = {.temperature = 0}}).tokens) {
            expected += model.reader().spelling(token);
        }
        CHECK(!expected.empty());
        CHECK(test::run("whole_llama", {folder, prompt}).output == expected + "\n");
    }
}

TEST_CASE("The one-page Llama refuses the relatives that it would run wrongly") {
    for (const char* name : {"gpt2", "qwen2", "qwen3", "llama-3", "granite"}) {
        const test::Outcome outcome = test::run("whole_llama", {test::tiny(name), "A dog"});
        CHECK(outcome.status == 1);
        CHECK(outcome.errors.find("only a plain Llama") != std::string::npos);
    }
}
