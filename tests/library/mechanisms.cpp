// Position schemes and mechanisms together.
#include "clearhead/layers/performer.hpp"
#include "clearhead/models/decoder_only.hpp"
#include "clearhead/ops/rotary.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const LayerShape shape{.d_model = 8, .heads = 2, .d_ff = 8};
const Scope scope = one_sentence(3, 3, Mask::causal());

Tensor random_tensor(Size rows, Size columns, std::uint64_t seed) {
    Random random(seed);
    return Tensor(random_normal(rows, columns, 1, random));
}

const Tensor q = random_tensor(3, 8, 1);
const Tensor k = random_tensor(3, 8, 2);
const Tensor v = random_tensor(3, 8, 3);

Tensor rotated(const Tensor& x) {
    return rotate_pairs(x, sinusoids(3, 4));
}

/// What a model with these positions computes once the mechanism is plugged into it.
Matrix plugged_into(PositionScheme positions, const AttentionMechanism& mechanism) {
    DecoderOnly model(
        {.vocabulary = 5, .layers = 1, .layer = shape, .positions = positions, .max_length = 3});
    use_self_attention(model.stack.encoder, mechanism);
    return model.stack.encoder.layers[0].self_attention.run_heads(q, k, v, scope).value();
}

}  // namespace

TEST_CASE("a mechanism is given rotated queries and keys, or the bias", "[mechanisms]") {
    check_close(plugged_into(PositionScheme::rope, performer(16, 4)),
                performer(16, 4)(rotated(q), rotated(k), v, 2, scope).value());
    Scope biased = scope;
    biased.bias = Tensor(alibi_table(2, 3));
    const auto own = [](const auto&... arguments) { return packed_attention(arguments...); };
    check_close(plugged_into(PositionScheme::alibi, own), own(q, k, v, 2, biased).value());
}

TEST_CASE("a bias cannot go with a mechanism that forms no scores", "[mechanisms]") {
    CHECK_THROWS_WITH(plugged_into(PositionScheme::alibi, performer(16, 4)),
                      ContainsSubstring("never forms the scores"));
    const auto values = [](const Tensor&, const Tensor&, const Tensor& all, auto&&...) {
        return all;
    };
    CHECK_THROWS_WITH(plugged_into(PositionScheme::relative, values),
                      ContainsSubstring("leaves out"));
    CHECK_THROWS_WITH(
        DecoderOnly({.layer = {.performer_features = 4}, .positions = PositionScheme::relative}),
        ContainsSubstring("never forms the scores"));
}
