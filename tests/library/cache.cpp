// The cache against predictors that start from the beginning each time, under random beams.
#include "clearhead/decode/cache.hpp"

#include "clearhead/decode/beam.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/decode/prompt.hpp"
#include "clearhead/decode/sampling.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const std::vector<Ids> texts{{4, 5, 6}, {7}};

/// Hypotheses fork, change places and die, for long enough that the cache must grow.
void check_alike(Predictor& cached, Predictor& plain) {
    Random random(3);
    std::vector<Extension> next = starts(texts.size());
    for (int step = 0; step < 14; ++step) {
        const Matrix expected = plain.extend(next);
        check_close(cached.extend(next), expected, 2e-4);
        next.resize(1 + random.below(4));
        for (Extension& extension : next) {
            extension = {random.below(rows(expected)), random.below(8)};
        }
    }
}

}  // namespace

TEST_CASE("the cache changes no logit, whatever the model and its mechanism", "[cache]") {
    const auto [scheme, features] =
        GENERATE(table<int, int>({{0, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {4, 6}}));
    const auto positions = static_cast<PositionScheme>(scheme);
    const LayerShape shape{.d_model = 8,
                           .heads = 2,
                           .d_v = 3,
                           .d_ff = 8,
                           .norm = Norm::pre,
                           .performer_features = static_cast<Size>(features)};
    const Transformer translator({.vocabulary = 8,
                                  .encoder_layers = 1,
                                  .decoder_layers = 2,
                                  .layer = shape,
                                  .positions = positions});
    const DecoderOnly writer(
        {.vocabulary = 8, .layers = 2, .layer = shape, .positions = positions});
    for (const Parameters& weights : {translator.parameters(), writer.parameters()}) {
        for (Parameter weight : weights.all()) {  // a relative bias starts at 0
            weight.tensor.mutable_value() += random_normal(
                weight.tensor.rows(), weight.tensor.columns(), 0.05, weights.random());
        }
    }
    CachedPredictor cached(translator, Sentences(texts));
    PlainPredictor plain(translator, Sentences(texts));
    check_alike(cached, plain);
    CachedPredictor cached_prompts(writer, texts);
    PromptPredictor plain_prompts(writer, texts);
    check_alike(cached_prompts, plain_prompts);
}

TEST_CASE("a copy of a predictor has a past of its own, and none outgrows its model", "[cache]") {
    const DecoderOnly model(
        {.vocabulary = 8, .layers = 1, .layer = {.d_model = 8, .d_ff = 8}, .max_length = 4});
    CachedPredictor first(model, {{4}});
    first.extend(starts(1));
    CachedPredictor second = first;
    first.extend({{0, 5}});
    second.extend({{0, 6}});
    check_close(first.extend({{0, 7}}),
                pick_rows(model.predict(Ids{start_id, 4, 5, 7}).value(), {3}));
    CHECK_THROWS_WITH(first.extend({{0, 7}}), ContainsSubstring("more than 4 tokens"));
}

TEST_CASE("every search starts and ends with the model's own tokens", "[cache]") {
    // With no weights but a generator's bias, the model always chooses the same token.
    const auto always = [](TokenId token) {
        DecoderOnly model({.vocabulary = 8,
                           .classes = 8,
                           .layers = 1,
                           .layer = {.d_model = 8, .d_ff = 8},
                           .ids = {.start = 6, .end = 7}});
        model.parameters().find("generator.bias").mutable_value()(0, token) = 100;
        return model;
    };
    for (const auto& [token, output] : {std::pair{TokenId{7}, Ids{7}}, {end_id, Ids(3, end_id)}}) {
        const DecoderOnly model = always(token);
        std::vector<CachedPredictor> fresh(3, CachedPredictor(model, {{4}}));
        CHECK(greedy_search(fresh[0], {3})[0] == output);
        CHECK(beam_search(fresh[1], {3}, {.width = 2})[0][0].tokens == output);
        CHECK(sample(fresh[2], {3}, {}, 1)[0] == output);
        check_close(model.logits(Ids{}, Ids{4, 5}).value(), model.predict(Ids{6, 4}).value(), 0);
    }
}

TEST_CASE("a beam ends at any of a model's end tokens", "[cache]") {
    const DecoderOnly model({.vocabulary = 8,
                             .classes = 8,
                             .layers = 1,
                             .layer = {.d_model = 8, .d_ff = 8},
                             .ids = {.other_ends = {7}}});
    model.parameters().find("generator.bias").mutable_value()(0, 7) = 100;
    CachedPredictor predictor(model, {{4}});
    CHECK(beam_search(predictor, {3}, {.width = 2})[0][0].tokens == Ids{end_id});
}
