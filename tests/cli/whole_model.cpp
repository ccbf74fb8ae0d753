// examples/whole-model is a second implementation, so each of the two checks the other.
#include <fmt/ranges.h>

#include <string>

#include "clearhead/formats/model_files.hpp"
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
