// Chapter 31: looking inside. The hooks are those of the tiny models in tests/published, or those
// that tests/reference/make_hooks_fixture.py has left in $CLEARHEAD_HOOKS.
#include <cstdlib>

#include "31-looking-inside/induction.hpp"
#include "31-looking-inside/pronoun.hpp"
#include "31-looking-inside/words.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/text/words.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::ch31;
using namespace clearhead::test;

namespace {

constexpr TokenId cat = 0;
constexpr TokenId dog = 1;
constexpr TokenId sat = 2;

/// The page's model. Its heads add (−x₀, 0) and (0, x₀) to a lone token, and nothing else acts.
EncoderOnly pencil_model() {
    EncoderOnly model({.vocabulary = 3,
                       .layers = 1,
                       .layer = {.d_model = 2, .heads = 2, .d_ff = 1, .norm = Norm::none},
                       .positions = PositionScheme::none,
                       .embedding_scale = 1});
    const Parameters& weights = model.parameters();
    weights.find("embedding.table").assign({{1, 0}, {0.8, 0.6}, {0, 2}});
    weights.find("stack.0.self_attention.w_v.weight").assign({{-1, 1}, {0, 0}});
    weights.find("stack.0.self_attention.w_o.weight").assign({{1, 0}, {0, 1}});
    weights.find("stack.0.feed_forward.contract.weight").assign(zeros(1, 2));
    return model;
}

Passage before_sat(TokenId token) {
    return {Ids{token}, Ids{sat}};
}

Matrix logits_of(const Model& model, const Passage& passage) {
    return model.logits(passage.source, passage.target).release();
}

/// The logit of sat, less that of cat.
Real margin(const Model& model, TokenId token) {
    const Matrix logits = logits_of(model, before_sat(token));
    return logits(0, sat) - logits(0, cat);
}

Sentences sentence_in(const TensorFile& file, const std::string& name) {
    const auto found = file.tensors.find(name);
    return found == file.tensors.end() ? Sentences()
                                       : Ids(found->second.begin(), found->second.end());
}

/// Ours for a name in a fixture: an activation, or the logits "without" a head.
Matrix ours(const Model& model, const Passage& passage, const std::string& name) {
    if (name.starts_with("without ")) {
        const auto silence = knock_out(model, {name.substr(name.find(' ') + 1)});
        return logits_of(model, passage);
    }
    return watch(model, passage, name).at(name);
}

Real largest(const Matrix& m) {
    return row_max(Matrix(xt::abs(m)));
}

}  // namespace

TEST_CASE("dog is nearest to cat, though its dot product with sat is larger", "[ch31]") {
    check_close(cosines_with(pencil_model().stack.embedding.table.value(), dog), {{0.8, 1, 0.6}});
    check_close(cosines_with({{1, 0}, {0, 0}}, 0), {{1, 0}});
}

TEST_CASE("the lens reads cat before the layer, and sat after it", "[ch31]") {
    const std::vector<Matrix> lens = logit_lens(pencil_model(), before_sat(cat));
    REQUIRE(lens.size() == 2);
    check_close(softmax_rows(lens[0]), {{0.457, 0.374, 0.168}}, 1e-3);
    check_close(softmax_rows(lens[1]), {{0.098, 0.178, 0.724}}, 1e-3);
}

TEST_CASE("the lens shows what a decoder with fewer layers would predict", "[ch31]") {
    const Transformer model = load_model(source_path("tests/published/t5"));
    const Passage passage{Ids{5, 9, 7}, Ids{8, 6}};
    const std::vector<Matrix> lens = logit_lens(model, passage);
    REQUIRE(lens.size() == 3);
    Transformer shorter = model;
    check_close(lens[2], logits_of(shorter, passage));
    for (const Size depth : {1, 0}) {
        shorter.decoder.layers.pop_back();
        check_close(lens[depth], logits_of(shorter, passage));
    }
}

TEST_CASE("knock-outs cost what the page works out, and are undone afterwards", "[ch31]") {
    const EncoderOnly model = pencil_model();
    const Labels heads = head_names(model);
    const auto loss_without = [&](const Labels& silent) {
        const auto silence = knock_out(model, silent);
        return losses_of(model, before_sat(cat));
    };
    check_close(loss_without({heads[0]}), {{0.651}}, 1e-3);
    check_close(loss_without({heads[1]}), {{1.099}}, 1e-3);
    check_close(loss_without(heads), {{1.782}}, 1e-3);
    check_close(losses_of(model, before_sat(cat)), {{0.323}}, 1e-3);
}

TEST_CASE("patching head 1 from dog takes the margin from 2 to 1.6", "[ch31]") {
    const EncoderOnly model = pencil_model();
    check_close({{margin(model, cat), margin(model, dog)}}, {{2, 2.8}});
    const Activations donor = watch(model, before_sat(dog), "*.output");
    const auto patches = patch(model, donor, {head_names(model)[1]}, 0);
    check_close({{margin(model, cat)}}, {{1.6}});
}

TEST_CASE("a patch changes only its own row, and every head's gives the donor's answer", "[ch31]") {
    const EncoderOnly model = load_encoder_only(source_path("tests/published/bert"));
    const Passage own{Ids{5, 6, 7}, Ids{5, 6, 7}};
    const Passage other{Ids{5, 9, 7}, Ids{5, 9, 7}};
    const auto last_row = [&](const Passage& text) {
        return pick_rows(logits_of(model, text), {2});
    };
    const Matrix own_answer = last_row(own);
    const Matrix donors_answer = last_row(other);
    REQUIRE(largest(own_answer - donors_answer) > 1e-3);
    const Activations donor = watch(model, other, "*.output");
    const Labels heads = head_names(model);
    {  // After the last layer's heads, nothing in another row can reach the last one.
        const auto patches = patch(model, donor, {heads.back()}, 1);
        check_close(last_row(own), own_answer);
    }
    const auto patches = patch(model, donor, heads, 2);
    check_close(last_row(own), donors_answer);
}

TEST_CASE("the induction score is the weight on the token after the earlier copy", "[ch31]") {
    Matrix weights = zeros(6, 6);  // start A B C A B
    weights(4, 2) = 0.9;           // from A to B
    weights(4, 1) = 0.1;           // from A to A, which does not count
    weights(5, 3) = 0.7;           // from B to C
    weights(5, 0) = 0.3;
    check_close({{induction_score(weights)}}, {{0.8}});
}

TEST_CASE("a head that spreads its weight evenly has the score of chance", "[ch31]") {
    const DecoderOnly model({.vocabulary = 9, .layers = 1, .layer = {.d_model = 4, .heads = 2}});
    model.parameters().find("stack.0.self_attention.w_q.weight").assign(zeros(4, 4));
    const Activations maps = watch(model, {.target = Ids{4, 5, 6, 4, 5, 6}}, "*.weights");
    const Real score = induction_score(maps.at("stack.0.self_attention.head.0.weights"));
    check_close({{score}}, filled(1, 1, (0.2 + 1.0 / 6) / 2));
}

TEST_CASE("a copy's loss leaves out its first token", "[ch31]") {
    const Matrix losses{{9, 5, 9, 1, 9, 7, 9, 2}};
    CHECK(loss_in_copy(losses, {{0, 4}, {4, 4}}, 0) == 6);
    CHECK(loss_in_copy(losses, {{0, 4}, {4, 4}}, 1) == 1.5);
}

TEST_CASE("activations and a knock-out are those of hooks in transformers", "[ch31][hooks]") {
    const char* real = std::getenv("CLEARHEAD_HOOKS");
    const Path folder = real != nullptr ? Path(real) : source_path("tests/reference/hooks");
    REQUIRE_FALSE(std::filesystem::is_empty(folder));
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const Path& path = entry.path();
        const TensorFile file = read_safetensors(path);
        const TextModel model =
            open_model(real != nullptr ? Path(file.metadata.at("folder"))
                                       : source_path("tests/published") / path.stem());
        const Passage passage{sentence_in(file, "source"), sentence_in(file, "target")};
        REQUIRE(file.tensors.size() >= 7);
        for (const auto& [name, theirs] : file.tensors) {
            if (name == "source" || name == "target") {
                continue;
            }
            CAPTURE(path, name);
            const Matrix found = ours(model.model(), passage, name);
            const Real tolerance = 1e-4 * largest(theirs);  // a real stream has entries of 1000s
            check_close(found, theirs, tolerance);
            if (name.starts_with("without ")) {  // or we would pass with no knock-out at all
                CHECK(largest(logits_of(model.model(), passage) - theirs) > 10 * tolerance);
            }
            fmt::print("{}, {}: within {:.1e}, of entries up to {:.1e}\n", path.stem().string(),
                       name, largest(found - theirs), largest(theirs));
        }
    }
}

TEST_CASE("the program reads the translator, with no download", "[ch31]") {
    const Outcome outcome = run("ch31", {"--words", "Hund", "--text", "Ein Hund läuft."});
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("▁Hund 1.00") && ContainsSubstring("layer 3"));
}

TEST_CASE("the program runs the other two experiments on small models", "[ch31]") {
    CHECK_THAT(run("ch31", {"induction", "--model", source_path("tests/published/gpt2")}).output,
               ContainsSubstring("others, 5 draws"));

    const auto words = std::make_shared<WordVocabulary>(WordVocabulary::learn(
        {"The animal didn't cross the street because it was too tired. It is wide."}, 50));
    const ScratchFolder folder;
    const EncoderOnly untrained({.vocabulary = words->size() + 1,
                                 .layers = 4,
                                 .layer = {.d_model = 16, .heads = 4, .d_ff = 8}});
    save_text_model({untrained, words}, folder.path());
    // The last cell has every head patched at the blank, which must give the donor's answer.
    CHECK(run("ch31", {"it", "--model", folder.path()}).output.ends_with(" 100.0\n"));
}

TEST_CASE("the program says what is wrong with its input", "[ch31]") {
    const std::string bert = source_path("tests/published/bert");
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"--words", "Donaudampfschiff"}, "must be one token"},
        {{"lens", "--text", " "}, "the text is empty"},
        {{"induction"}, "needs a decoder-only model"},
        {{"it"}, "needs a model that fills in blanks"},
        {{"lens", "--model", bert}, "needs a decoder"},
        {{"it", "--model", bert}, "token"}};
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = run("ch31", arguments);
        CHECK(outcome.status != 0);
        CHECK_THAT(outcome.errors, ContainsSubstring(message));
    }
}
