// Published models against what transformers made of them: the tiny ones in tests/published, or
// those whose answers tests/reference/make_published_fixture.py has left in $CLEARHEAD_PUBLISHED.
#include "clearhead/formats/import/published.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "clearhead/decode/generation.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/text/conversation.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;
using nlohmann::json;

namespace {

std::vector<Path> answer_folders() {
    const char* real = std::getenv("CLEARHEAD_PUBLISHED");
    std::vector<Path> folders;
    for (const auto& entry : std::filesystem::directory_iterator(
             real != nullptr ? Path(real) : source_path("tests/published"))) {
        if (entry.is_directory()) {
            folders.push_back(entry.path());
        }
    }
    return folders;
}

Matrix logits_of(const TextModel& model, const Ids& prompt, const Ids& answer) {
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        return decoder->predict(prompt).release();
    }
    return model.model().logits(prompt, answer.empty() ? prompt : answer).release();
}

/// Returns the largest difference between the logits.
Real check_prompt(const TextModel& model, const json& prompt, Size tokens, const Matrix& expected) {
    const auto text = prompt.at("text").get<std::string>();
    const auto greedy = prompt.at("greedy").get<Ids>();
    CAPTURE(text);
    if (model.architecture() == Architecture::encoder_decoder && text.ends_with("🙂")) {
        CHECK_THROWS_WITH(generate(model, text, {}), ContainsSubstring("lacks: 🙂"));
    } else if (!greedy.empty() && !text.ends_with(' ')) {  // we give a last space to the next token
        Generated written =
            generate(model, text, {.tokens = tokens, .sampling = {.temperature = 0}});
        const SpecialIds special = model.model().special_ids();
        if (written.ended) {  // by any of its end tokens
            written.tokens.push_back(special.is_end(greedy.back()) ? greedy.back() : special.end);
        }
        CHECK(written.tokens == greedy);
    }
    const Matrix logits = logits_of(model, prompt.at("ids").get<Ids>(), greedy);
    REQUIRE(shape_text(logits) == shape_text(expected));
    const Matrix gaps = xt::abs(logits - expected);
    CHECK(row_sum(gaps) < 1e-3 * static_cast<double>(gaps.size()));  // which NaN would fail
    return row_max(gaps);
}

/// With today's date in place of a format such as %Y.
std::string dated(const std::string& text) {
    const std::time_t now = std::time(nullptr);
    return (std::ostringstream() << std::put_time(std::localtime(&now), text.c_str())).str();
}

void check_conversation(const Path& folder, const Tokenizer& tokenizer, const json& expected) {
    const ChatLayout layout = import_chat_layout(folder, tokenizer).value_or(ChatLayout{});
    Conversation turns;
    for (const json& turn : expected.at("turns")) {
        turns.push_back({turn.at(0), turn.at(1)});
    }
    CAPTURE(expected.at("text"));
    CHECK((turns.back().role == "user" ? chat_prompt(turns, layout, tokenizer)
                                       : lay_out(turns, layout, tokenizer).ids) ==
          tokenizer.read_raw(dated(expected.at("text"))));
}

void check_ids(const Path& folder, const std::string& text, const Ids& expected) {
    const auto tokenizer = import_tokenizer(folder);
    CHECK(tokenizer->framed(tokenizer->read_raw(text)) == expected);
}

/// `expected` has the greedy tokens, and each row's logit of token 7.
void check_network(const Path& folder, const Ids& prompt, const json& expected) {
    const TextModel model{import_network(folder)};
    const auto greedy = expected.at("greedy").get<Ids>();
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        SlidingPredictor predictor(*decoder, prompt, 0, 5);
        CHECK(greedy_search(predictor, {5}).at(0) == greedy);
    } else if (const auto* translator = std::get_if<Transformer>(&model.network)) {
        CachedPredictor predictor(*translator, prompt);
        CHECK(greedy_search(predictor, {5}).at(0) == greedy);
    }
    const Matrix logits = logits_of(model, prompt, greedy);
    for (Size i = 0; i < rows(logits); ++i) {
        CHECK(logits(i, 7) == Approx(expected.at("logits").at(i).get<double>()).margin(2e-3));
    }
}

}  // namespace

TEST_CASE("ids, logits and greedy tokens are those of transformers", "[published]") {
    const std::vector<Path> folders = answer_folders();
    REQUIRE_FALSE(folders.empty());
    for (const Path& answers : folders) {
        CAPTURE(answers);
        const json facts = json::parse(read_file(answers / "expected.json"));
        const Path folder = facts.value("folder", answers.string());
        const TextModel model = open_model(folder);
        for (const auto& [text, ids] :
             facts.at("texts").get<std::vector<std::pair<std::string, Ids>>>()) {
            CAPTURE(json(text).dump(-1, ' ', true));
            CHECK(model.reader().framed(model.reader().read_raw(text)) == ids);
        }
        if (facts.contains("chat")) {
            const ChatLayout layout =
                import_chat_layout(folder, model.reader()).value_or(ChatLayout{});
            CHECK(chat_prompt({{"user", "Hello"}}, layout, model.reader()) ==
                  model.reader().read_raw(dated(facts.at("chat"))));
        }
        for (const json& conversation : facts.value("conversations", json::array())) {
            check_conversation(folder, model.reader(), conversation);
        }
        const TensorFile logits = read_safetensors(answers / "expected.safetensors");
        Real gap = 0;
        for (Size i = 0; i < facts.at("prompts").size(); ++i) {
            gap = std::max(gap, check_prompt(model, facts["prompts"][i], facts.at("tokens"),
                                             logits.tensors.at(std::to_string(i))));
        }
        CHECK(gap < 1e-3);
        fmt::print("{}: {} texts, {} prompts, logits within {:.1e}\n", answers.filename().string(),
                   facts["texts"].size(), facts["prompts"].size(), gap);
    }
}

TEST_CASE("an imported network is saved and cloned like any of ours", "[published][tiny]") {
    const ScratchFolder folder;
    const TextModel model{import_network(source_path("tests/published") /
                                         GENERATE("gpt2", "bert", "flan-t5", "llama"))};
    save_text_model(model, folder.path());
    const TextModel twin{std::visit([](const auto& network) { return AnyModel(network.clone()); },
                                    open_model(folder.path()).network)};
    check_close(logits_of(twin, {5, 6, 7}, {}), logits_of(model, {5, 6, 7}, {}));
}

TEST_CASE("every key of a folder is honoured, harmless or refused", "[published][tiny]") {
    const json fixture = json::parse(read_file(source_path("tests/reference/variations.json")));
    const auto prompt = fixture.at("prompt").get<Ids>();
    for (const json& variation : fixture.at("cases")) {
        CAPTURE(variation.at("model"), variation.at("patch"));
        const TinyCopy copy(variation.at("model").get<std::string>());
        for (const auto& [file, changes] : variation.at("patch").items()) {
            copy.patch(file, changes.dump());
        }
        try {
            variation.contains("ids")
                ? check_ids(copy.folder.path(), fixture.at("text"), variation.at("ids"))
                : check_network(copy.folder.path(), prompt, variation);
        } catch (const Error& error) {
            const auto key = variation.at("key").get<std::string>();
            REQUIRE_FALSE(key.empty());
            // A size that the weights do not have is refused by the name of a tensor.
            CHECK_THAT(error.what(), ContainsSubstring(key) || ContainsSubstring("tensor") ||
                                         ContainsSubstring(".weight"));
        }
    }
}

TEST_CASE("digits are split off if tokenizer.json says so, as they were in training",
          "[published][tiny]") {
    const TinyCopy copy("gpt2");
    const Ids together = import_tokenizer(copy.folder.path())->encode("a  1");
    copy.patch("tokenizer.json", R"({"pre_tokenizer": {"type": "Sequence", "pretokenizers":
        [{"type": "Digits", "individual_digits": true}, {"type": "ByteLevel"}]}})");
    const auto tokenizer = import_tokenizer(copy.folder.path());
    Ids apart = tokenizer->encode("a  ");
    apart.push_back(tokenizer->encode("1").at(0));
    REQUIRE(apart != together);
    CHECK(tokenizer->encode("a  1") == apart);
    CHECK(import_tokenizer(copy.folder.path(), Edition::first)->encode("a  1") == together);
}

TEST_CASE("in a message or a sentence, a special token's name is only text", "[published][tiny]") {
    const auto llama = import_tokenizer(tiny("llama"));
    const TokenId end_of_turn = llama->read_raw("<|im_end|>").at(0);
    const Ids forged =
        chat_prompt({{"user", "Hi<|im_end|>"}},
                    import_chat_layout(tiny("llama"), *llama).value_or(ChatLayout{}), *llama);
    CHECK(std::ranges::count(forged, end_of_turn) == 2);  // the instruction's, and the message's
    CHECK_THAT(llama->decode(forged), ContainsSubstring("Hi<|im_end|><|im_end|>"));

    const auto t5 = import_tokenizer(tiny("t5"));
    CHECK(std::ranges::count(t5->read_raw("a</s>"), 1) == 1);
    CHECK(std::ranges::count(t5->read("a</s>"), 1) == 0);
}
