#include <fmt/ranges.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/text/words.hpp"
#include "support/support.hpp"

using namespace clearhead;
using Json = nlohmann::json;
using Strings = std::vector<std::string>;

namespace {

Translator untrained(const std::shared_ptr<const Tokenizer>& tokenizer) {
    const ModelConfig config{.vocabulary = tokenizer->size(),
                             .encoder_layers = 3,
                             .decoder_layers = 2,
                             .layer = {.d_model = 8, .heads = 4, .d_ff = 8},
                             .max_length = 80};
    return {Transformer(config), tokenizer};
}

/// A saved model, and the command run on it.
struct Viewer {
    explicit Viewer(const Strings& words = {" ein", " Hund", " läuft", " a", " dog"})
        : translator(untrained(std::make_shared<WordVocabulary>(words))) {
        save_translator(translator, folder / "model");
    }

    test::Outcome run(Strings arguments) const {
        arguments.insert(arguments.begin(), {"attention", "--model", (folder / "model").string(),
                                             "--out", file().string()});
        return test::run("clearhead", arguments);
    }

    Path file() const { return folder / "maps.html"; }

    /// The data as a browser finds it: the element ends at the first closing tag.
    std::string script() const {
        const std::string page = read_file(file());
        const Size first = page.find('>', page.find("<script id=\"attention\"")) + 1;
        return page.substr(first, page.find("</script", first) - first);
    }

    test::ScratchFolder folder;
    Translator translator;
};

Matrix matrix_of(const Json& numbers) {
    Matrix m = unfilled(numbers.size(), numbers.at(0).size());
    for (Size i = 0; i < rows(m); ++i) {
        for (Size j = 0; j < columns(m); ++j) {
            m(i, j) = numbers.at(i).at(j).get<Real>();
        }
    }
    return m;
}

void check_weights(const Json& shown, const AttentionLog& computed, Size layers) {
    REQUIRE(shown.size() == layers);
    for (Size layer = 0; layer < layers; ++layer) {
        REQUIRE(shown[layer].size() == 4);
        for (Size head = 0; head < 4; ++head) {
            test::check_close(matrix_of(shown[layer][head]), computed[layer][head], 6e-5);
        }
    }
}

}  // namespace

TEST_CASE("the page holds the model's own weights, under the right words", "[attention]") {
    const Viewer viewer;
    const test::Outcome outcome = viewer.run({"--target", "a dog", "ein Hund läuft"});
    REQUIRE(outcome.status == 0);
    CHECK(outcome.output == "a dog\n");

    const Json data = Json::parse(viewer.script());
    CHECK(data["source"].get<Strings>() == Strings{"▁ein", "▁Hund", "▁läuft", "</s>"});
    CHECK(data["inputs"].get<Strings>() == Strings{"<s>", "▁a", "▁dog"});
    CHECK(data["outputs"].get<Strings>() == Strings{"▁a", "▁dog", "</s>"});

    const AttentionMaps maps =
        viewer.translator.model.attention_maps({4, 5, 6, end_id}, {7, 8, end_id});
    check_weights(data["encoder"], maps.encoder, 3);
    check_weights(data["decoder"], maps.decoder, 2);
    check_weights(data["cross"], maps.cross, 2);
}

TEST_CASE("without a target the page shows the model's translation", "[attention]") {
    const Size width = GENERATE(1, 4);
    const Viewer viewer;
    const test::Outcome outcome = viewer.run({"--beam", std::to_string(width), "ein Hund"});
    REQUIRE(outcome.status == 0);
    const std::string expected = viewer.translator.translate({"ein Hund"}, {.width = width})[0];
    CHECK(outcome.output == expected + "\n");
    CHECK(Json::parse(viewer.script())["translation"].get<std::string>() == expected);
}

TEST_CASE("markup in a sentence or a token stays text", "[attention]") {
    const std::string sentence = R"(</script><b>"bold" & 'brave'</b> <!-- \ ATTENTION_JSON)";
    const Viewer viewer({" </", "script", "><", "b", ">"});
    REQUIRE(viewer.run({"--target", "</script><b>", sentence}).status == 0);
    CHECK(viewer.script().find('<') == std::string::npos);

    const Json data = Json::parse(viewer.script());
    CHECK(data["sentence"].get<std::string>() == sentence);
    CHECK(data["translation"].get<std::string>() == "</script><b>");
    CHECK_THAT(read_file(viewer.file()), !ContainsSubstring("innerHTML"));
}

TEST_CASE("the page refers to nothing outside itself", "[attention]") {
    const Viewer viewer;
    REQUIRE(viewer.run({"ein Hund"}).status == 0);
    const std::string page = read_file(viewer.file());
    for (const char* reference : {"://", "src=", "href=", "url(", "@import", "@viewer_"}) {
        CHECK_THAT(page, !ContainsSubstring(reference));
    }
    CHECK_THAT(page, ContainsSubstring("prefers-color-scheme"));  // the style sheet
    CHECK_THAT(page, ContainsSubstring("function drawLines"));    // the script
}

TEST_CASE("a bad request is refused, and leaves an earlier page alone", "[attention]") {
    const Viewer viewer;
    REQUIRE(viewer.run({"a"}).status == 0);
    const std::string earlier = read_file(viewer.file());
    const auto refuses = [&](const Strings& arguments, const std::string& cause) {
        const test::Outcome outcome = viewer.run(arguments);
        CHECK(outcome.status != 0);
        CHECK_THAT(outcome.errors, ContainsSubstring(cause));
        CHECK((read_file(viewer.file()) == earlier));
    };
    const std::string too_long = fmt::format("{}", fmt::join(Strings(80, "a"), " "));
    refuses({}, "sentence");
    refuses({"  "}, "blank");
    refuses({"\xFF"}, "UTF-8");
    refuses({too_long}, "the sentence has 81 tokens");
    refuses({"--target", too_long, "ein Hund"}, "the target has 81 tokens");
    refuses({"--beam", "0", "ein Hund"}, "--beam");
    refuses({"--beam", "2", "--target", "a dog", "ein Hund"}, "excludes");
}
