#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "clearhead/platform/files.hpp"
#include "support/published.hpp"
#include "support/support.hpp"

using namespace clearhead;
using Json = nlohmann::json;
using Views = std::map<std::string, Json>;
using test::Arguments;
using test::operator+;

namespace {

const std::string two_words = "2 0 4 2; 0 2 2 -2";
const std::string dog = "Ein Hund läuft über die Wiese.";

/// The last view with each title, as a page would show them.
Views views_of(const Arguments& arguments) {
    const test::Outcome outcome = test::run("live", arguments);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    Views views;
    std::istringstream lines(outcome.output);
    for (std::string line; std::getline(lines, line);) {
        const Json view = Json::parse(line);
        views[view["title"]] = view;
    }
    return views;
}

Arguments table_row(const Views& views, const std::string& title, Size i) {
    return views.at(title)["table"].at(i);
}

void check_refused(const Arguments& arguments, const std::string& cause) {
    const test::Outcome outcome = test::run("live", arguments);
    INFO(outcome.errors);
    CHECK(outcome.status != 0);
    CHECK(outcome.output.empty());
    CHECK(outcome.errors.find(cause) != std::string::npos);
}

}  // namespace

TEST_CASE("the panels of Part I give the chapters' worked numbers", "[live]") {
    const Views plain = views_of({"attention", "--x", two_words});
    CHECK(table_row(plain, "Scores, divided by 8", 1) == Arguments{"Thinking", "14.00", "12.00"});
    CHECK(table_row(plain, "Weights", 1) == Arguments{"Thinking", "0.8808", "0.1192"});
    CHECK(table_row(plain, "Z", 1) == Arguments{"Thinking", "1.7616", "0.2384", "2.2384"});

    const Views causal = views_of({"masks", "--x", two_words, "--causal"});
    CHECK(table_row(causal, "Scores, divided by 8", 1) == Arguments{"Thinking", "14.00", "-inf"});
    CHECK(table_row(causal, "Weights", 2) == Arguments{"Machines", "0.7311", "0.2689"});
    const Views padded = views_of({"masks", "--x", two_words, "--padding", "1"});
    CHECK(table_row(padded, "Weights", 2) == Arguments{"Machines", "1.0000", "0.0000"});

    const Views heads = views_of({"heads", "--x", two_words});
    CHECK(table_row(heads, "Weights of head 1", 1) == Arguments{"Thinking", "0.1192", "0.8808"});
}

TEST_CASE("reversing the words changes a word's Z only if positions are added", "[live]") {
    const auto thinking = [](const Arguments& flags, Size place) {
        return table_row(views_of(Arguments{"positions", "--x", two_words} + flags), "Z", place);
    };
    CHECK(thinking({}, 1) == thinking({"--reversed"}, 2));
    CHECK(thinking({"--positions"}, 1) != thinking({"--positions", "--reversed"}, 2));
}

TEST_CASE("the panels translate as the command does", "[live]") {
    const auto by_command = [](const std::string& beam) {
        const std::string line = test::run("clearhead", {"translate", "--beam", beam}, dog).output;
        return line.substr(0, line.size() - 1);
    };
    const Views beam = views_of({"translate", "--sentence", dog, "--beam", "3"});
    CHECK(beam.at("Translation")["text"] == by_command("3"));
    CHECK(beam.at("The beam at the end")["table"].size() == 1 + 3);

    const Views whole = views_of({"knock-out", "--sentence", dog});
    CHECK(table_row(whole, "Greedy translations", 2)[1] == by_command("1"));
}

TEST_CASE("with every cross-attention head knocked out, the source is not heard", "[live]") {
    const Views whole = views_of({"knock-out", "--sentence", dog});
    Arguments deaf;
    for (const Arguments row : whole.at("Heads to knock out")["table"]) {
        if (row[0].ends_with("cross")) {
            deaf = deaf + Arguments{"--without"} + Arguments(row.begin() + 1, row.end());
        }
    }
    const auto translation = [&](const std::string& sentence) {
        const Views views = views_of(Arguments{"knock-out", "--sentence", sentence} + deaf);
        return table_row(views, "Greedy translations", 2)[1];
    };
    CHECK(translation(dog).substr(0, 12) ==
          translation("Zwei Frauen lesen ein Buch.").substr(0, 12));
}

TEST_CASE("a model that a panel has trained writes the same text once it is saved", "[live]") {
    const test::ScratchFolder scratch;
    const Arguments common{"--model", (scratch / "model").string(), "--prompt", "A"};
    check_refused(Arguments{"write"} + common, "train one first");
    const std::string text = test::source_path("data/captions/val.en").string();
    const Views learned = views_of(Arguments{"learn", "--text", text, "--steps", "3"} + common);
    CHECK(learned.at("Model-written text")["text"] ==
          views_of(Arguments{"write"} + common).at("Your sample")["text"]);
}

TEST_CASE("the panels refuse bad input and name the cause", "[live]") {
    const test::ScratchFolder scratch;
    write_file(scratch / "short.txt", "Too short.");
    check_refused({"attention", "--x", "2 0 four 2"}, "\"four\" is not a number");
    check_refused({"masks", "--x", two_words, "--padding", "3"}, "only 2 words");
    check_refused({"copy", "--letters", "xyz"}, "only the letters a to g");
    check_refused({"translate", "--sentence", " "}, "the sentence is blank");
    check_refused({"knock-out", "--sentence", dog, "--without", "*"}, "there is no head *");
    check_refused({"learn", "--text", (scratch / "short.txt").string()}, "this has 10");
}

TEST_CASE("the lens ends at the model's own prediction, and a kept model predicts the same",
          "[live]") {
    const test::ScratchFolder folder;
    const auto view = [](const char* panel, const std::string& model, const char* title) {
        return views_of({panel, "--model", model, "--text", "A dog runs"}).at(title)["table"];
    };
    const auto next = view("next", test::tiny("llama"), "The likeliest next tokens");
    const auto lens = view("inside", test::tiny("llama"), "The logit lens, for the next token");
    CHECK(lens.back()[1].get<std::string>().starts_with(next[1][0].get<std::string>() + " "));
    REQUIRE(test::run("live", {"keep", "--model", test::tiny("llama"), "--out", folder / "kept"})
                .status == 0);
    CHECK(view("next", folder / "kept", "The likeliest next tokens") == next);
}
