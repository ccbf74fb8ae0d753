// However a text was saved, every command that reads it gives the same result.
#include <functional>
#include <map>

#include "support/encodings.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const std::string german = "Ein Hund läuft.\n\nDie Köchin schläft.\nDer Mann liest.\n";
const std::string english = "A dog runs.\nHello.\nThe café cook sleeps.\nThe man reads.\n";
const std::string pairs =
    "Ein Hund läuft.\tA dog runs.\n\tHello.\nDie Köchin schläft.\tThe café cook sleeps.\n"
    "Der Mann liest.\tThe man reads.\n";
const Path model = source_path("tests/version-1/run");

using Text = const std::string&;
using Save = std::function<std::string(Text)>;

std::string decomposed(Text text) {
    return replaced(replaced(replaced(text, "ä", "a\u0308"), "ö", "o\u0308"), "é", "e\u0301");
}

const std::map<std::string, Save> ways = {
    {"CR LF", [](Text t) { return replaced(t, "\n", "\r\n"); }},
    {"byte order mark", [](Text t) { return "\uFEFF" + t; }},
    {"UTF-16 LE", [](Text t) { return as_utf16(replaced(t, "\n", "\r\n")); }},
    {"UTF-16 BE", [](Text t) { return as_utf16(t, true); }},
    {"decomposed", decomposed},
    {"no-break spaces", [](Text t) { return replaced(t, " ", "\u00A0"); }},
    {"other spaces", [](Text t) { return replaced(t, " ", "\u2009\u202F\u3000 "); }},
    {"no last newline", [](Text t) { return t.substr(0, t.size() - 1); }},
    {"gzip", [](Text t) { return as_gzip(t); }},
    {"gzip of UTF-16", [](Text t) { return as_gzip(as_utf16(t)); }}};

/// The commands, on files that were saved in one way, under names with spaces and accents.
struct Desk {
    Path file(Text name, Text text) const {
        Path path = folder / "mes données" / name;
        write_file(path, save(text));
        return path;
    }

    std::string output(const Arguments& arguments, Text input = "") const {
        const Outcome outcome = run("clearhead", arguments, input);
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        return outcome.output;
    }

    std::string trained(const Arguments& data) const {
        const Path config = file("réglages.toml", "steps = 2\nnorm = 'post' # as in the paper\n");
        output(Arguments{"train", "--overwrite", "--out", folder / "à part", "--config", config} +
               smallest_model + data);
        return read_file(folder / "à part/tokenizer.json") +
               read_file(folder / "à part/model.safetensors");
    }

    std::string swept() const {
        const Path sweep = file("à faire.toml", "steps = 2\n[[run]]\nname = 'one'\n");
        output(Arguments{"sweep", sweep, "--out", folder / "sweep", "--train-pairs",
                         file("all pairs.tsv", pairs)} +
               smallest_model);
        return read_file(folder / "sweep/one/model.safetensors");
    }

    std::map<std::string, std::string> results() const {
        const Path de = file("ä 1.de", german);
        const Path en = file("ä 1.en", english);
        return {{"train", trained({"--train-source", de, "--train-target", en})},
                {"pairs", trained({"--train-pairs", file("ä 1.tsv", pairs)})},
                {"sweep", swept()},
                {"translate", output({"translate", "--model", model}, save(german))},
                {"tokenize", output({"tokenize", "--model", model}, save(german))},
                {"score", output({"score", "--model", model, "--source", de, "--target", en})}};
    }

    Save save = [](Text text) { return text; };
    ScratchFolder folder = {};
};

}  // namespace

TEST_CASE("each way of saving gives the same models, translations, ids and scores", "[saved]") {
    const auto plain = Desk().results();
    CHECK((plain.at("pairs") == plain.at("train")));
    for (const auto& [way, save] : ways) {
        for (const auto& [command, result] : Desk{save}.results()) {
            CAPTURE(way, command);
            CHECK((result == plain.at(command)));
        }
    }
}

TEST_CASE("bleu undoes a file's form, but like sacreBLEU does not compose accents", "[saved]") {
    for (const auto& [way, save] : ways) {
        CAPTURE(way);
        const Desk desk{save};
        // Of the 15 words and stops, only café would differ: 14 / 15 is 93.3%.
        const char* expected = way == "decomposed" ? " 93.3/" : "BLEU = 100.00";
        CHECK_THAT(desk.output({"bleu", desk.file("é.en", english)}, english),
                   ContainsSubstring(expected));
        write_file(desk.folder / "plain.en", english);
        CHECK_THAT(desk.output({"bleu", desk.folder / "plain.en"}, save(english)),
                   ContainsSubstring(expected));
    }
}

TEST_CASE("attention reads its arguments as it would a file", "[saved]") {
    const Desk desk;
    const auto page = [&](Text sentence, Text target) {
        desk.output({"attention", "--model", model, "--out", desk.folder / "à.html", "--target",
                     target, sentence});
        return read_file(desk.folder / "à.html");
    };
    CHECK((page("\uFEFFEr\u00A0la\u0308uft.\r", "\uFEFFHe runs.\r\n") ==
           page("Er läuft.", "He runs.")));
}

TEST_CASE("Windows-1252 gets the file, the line and how to convert it", "[saved]") {
    const Desk desk;
    const std::string latin = "Hallo.\nEr l\xE4uft.\n";
    const Path bad = desk.file("bad.txt", latin);
    const Path good = desk.file("good.txt", "a\nb\n");
    const Arguments train{"train", "--out", desk.folder / "out"};
    const std::string advice = ": not valid UTF-8; save it as UTF-8, or name the encoding";
    for (const Arguments& command :
         {train + Arguments{"--train-source", good, "--train-target", bad},
          train + Arguments{"--train-pairs", bad}, train + Arguments{"--config", bad},
          Arguments{"sweep", bad, "--out", desk.folder / "out"},
          Arguments{"score", "--source", bad, "--target", good}, Arguments{"bleu", bad}}) {
        check_refusal(run("clearhead", command), "bad.txt, line 2" + advice);
    }
    for (const Arguments& command : {Arguments{"translate", "--model", model},
                                     Arguments{"tokenize"}, Arguments{"bleu", good}}) {
        check_refusal(run("clearhead", command, latin), "standard input, line 2" + advice);
    }
    check_refusal(run("clearhead", {"attention", "--out", desk.folder / "out", "l\xE4uft"}),
                  "the sentence is not valid UTF-8");
}

TEST_CASE("odd characters and blank lines leave a translation's lines in step", "[saved]") {
    const Desk desk;
    const auto translate = [&](Text input) {
        return desk.output({"translate", "--model", model}, input);
    };
    // The model has learnt this pair by heart.
    CHECK(translate("Der\tMann\u00A0liest.\n\nDer Mann\rliest.\n\u3000\nDer\u2028Mann liest.\n") ==
          "The man reads.\n\nThe man reads.\n\nThe man reads.\n");
    const std::string output = translate("@@\n</s>\n<pad> ▁\n猫\nDer Mann liest.\n");
    CHECK(std::ranges::count(output, '\n') == 5);
    CHECK(output.ends_with("\nThe man reads.\n"));
}

TEST_CASE("empty and over-long pairs are skipped together, and counted", "[saved]") {
    const Desk desk;
    const Path file = desk.file("pairs.tsv", pairs + "Hallo.\t" + repeated("la ", 300) + "\n");
    const Outcome outcome =
        run("clearhead", Arguments{"train", "--out", desk.folder / "out", "--steps", "1",
                                   "--train-pairs", file, "--valid-pairs", file} +
                             smallest_model);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.errors, ContainsSubstring("pairs.tsv: 5 pairs from columns 1 and 2") &&
                                   ContainsSubstring("skipped 2 of 5 training pairs") &&
                                   ContainsSubstring("skipped 2 of 5 validation pairs") &&
                                   ContainsSubstring("3 training pairs") &&
                                   ContainsSubstring("validation loss"));
}

TEST_CASE("flags say how a file of pairs is laid out", "[saved]") {
    const Desk desk;
    const Path file = desk.file("three.tsv", "A\tB\tC\n\"Go.\"\tVa.\tGeh.\n");
    const Arguments train =
        Arguments{"train", "--out", desk.folder / "out", "--steps", "1"} + smallest_model;
    check_refusal(run("clearhead", train + Arguments{"--train-pairs", file}), "--columns");
    CHECK_THAT(run("clearhead", train + Arguments{"--train-pairs", file, "--columns", "3,1",
                                                  "--header", "yes", "--quotes", "text"})
                   .errors,
               ContainsSubstring("the first is 'Geh.' → '\"Go.\"'"));
    check_refusal(run("clearhead", train + Arguments{"--valid-pairs", file}), "requires --train");
    check_refusal(run("clearhead", train + Arguments{"--train-pairs", ""}), "it is empty");
    check_refusal(run("clearhead", train + Arguments{"--train-pairs", file, "--pair", "en-de"}),
                  "excludes");
}
