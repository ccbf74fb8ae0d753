// Chapter 33: attention in tiles. Chapter 3's attend, which keeps every weight, is the reference.
#include <array>
#include <limits>
#include <memory>

#include "33-tiles/by_hand.hpp"
#include "clearhead/models/decoder_only.hpp"
#include "clearhead/models/description.hpp"
#include "clearhead/ops/tiled_attention.hpp"
#include "common/example.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

/// Two sentences, the second with fewer queries than keys, for four heads of width 2.
struct Inputs {
    Inputs(Size group, const Mask& mask, bool biased)
        : k(random_normal(12, 8 / group, 2, random)),
          v(random_normal(12, 8 / group, 1, random)),
          scope{
              .queries = {{0, 7}, {7, 3}}, .keys = {{0, 7}, {7, 5}}, .mask = mask, .group = group} {
        if (biased) {
            scope.bias = table;
        }
    }

    /// Z, and the gradients of Q, K, V and the table.
    std::array<Matrix, 5> through(const AttentionMechanism& mechanism) const {
        Tape tape;
        const Tensor z = tape.record([&] { return mechanism(q, k, v, 4, scope); });
        tape.backward(z, dz);
        return {z.value(), tape.gradient(q), tape.gradient(k), tape.gradient(v),
                tape.gradient(table)};
    }

    Random random{1};
    Tensor q{random_normal(10, 8, 2, random)};
    Tensor k;
    Tensor v;
    Tensor table{random_normal(4, 7, 1, random)};
    Matrix dz = random_normal(10, 8, 1, random);
    Scope scope;
};

void check_against_plain(const Inputs& inputs, Size side) {
    const auto tiled = inputs.through(
        [&](const Tensor& q, const Tensor& k, const Tensor& v, Size heads, const Scope& scope) {
            return attention_with_tiles_of(side, q, k, v, heads, scope);
        });
    const auto plain = inputs.through(packed_attention);
    for (Size i = 0; i < plain.size(); ++i) {
        CAPTURE(i);
        check_close(tiled.at(i), plain.at(i), 2e-5);
    }
}

}  // namespace

TEST_CASE("14 and 12 give 0.88 and 0.12 in either order", "[ch33]") {
    const Matrix v{{2, 0, 2}, {0, 2, 4}};
    const auto rising = ch33::one_at_a_time({{14, 12}}, v, {1, 0});
    CHECK(rising[0].softmax.largest == 12);
    CHECK(rising[0].softmax.total == 1);
    CHECK(rising[1].shrink == Approx(0.1353).margin(1e-4));
    const auto falling = ch33::one_at_a_time({{14, 12}}, v, {0, 1});
    CHECK(falling[1].shrink == 1);
    for (const ch33::Meeting& last : {rising[1], falling[1]}) {
        CHECK(last.softmax.largest == 14);
        CHECK(last.softmax.total == Approx(1.1353).margin(1e-4));
        check_close(last.sum, {{2, 0.2707F, 2.5413F}}, 1e-4);
        Matrix weights{{14, 12}};
        last.softmax.weigh(row(weights, 0));
        check_close(weights, {{0.8808F, 0.1192F}}, 1e-4);
    }
}

TEST_CASE("tiles of one score give chapter 3's Z", "[ch33]") {
    const auto [q, k, v] = example::project(example::thinking_machines().x);
    check_close(pick_rows(attend_in_tiles(q, k, v, {.side = 1}).z, {0}),
                {{1.7616F, 0.2384F, 2.2384F}}, 1e-4);
}

TEST_CASE("scores that would overflow exp do no harm", "[ch33]") {
    const auto last = ch33::one_at_a_time({{998, 1000}}, {{0}, {1}}, {0, 1}).back();
    CHECK(last.sum(0, 0) * last.softmax.per_total() == Approx(0.8808).margin(1e-4));
}

TEST_CASE("Z and every gradient are plain attention's, under every mask", "[ch33]") {
    const Mask mask = GENERATE(Mask::none(), Mask::causal(), Mask::padding(4), Mask::padding(0),
                               Mask::causal().combined_with(Mask::padding(3)));
    const Size side = GENERATE(1U, 2U, 3U, 256U);
    const Size group = GENERATE(1U, 2U);
    const bool biased = GENERATE(false, true);
    CAPTURE(side, group, biased);
    check_against_plain(Inputs(group, mask, biased), side);
}

TEST_CASE("a bias may hide the whole of a query's first tile", "[ch33]") {
    Inputs inputs(1, Mask::causal(), true);
    for (Size head = 0; head < 4; ++head) {  // every key three or more places back
        inputs.table.mutable_value()(head, 0) = -std::numeric_limits<Real>::infinity();
    }
    check_against_plain(inputs, 2);
}

TEST_CASE("a layer takes tiles for a long sentence, unless its weights are asked for", "[ch33]") {
    const Size length = GENERATE(512U, 513U);
    Random random(1);
    const Tensor x(random_normal(length, 4, 1, random));
    const AttentionMechanism usual =
        MultiHeadAttention(Parameters(), {.d_model = 4, .heads = 1}).mechanism;
    Scope scope = one_sentence(length, length);
    const Matrix plain = packed_attention(x, x, x, 1, scope).value();
    const Matrix tiled = tiled_attention(x, x, x, 1, scope).value();
    check_close(tiled, plain);
    REQUIRE(row_sum(Matrix(xt::abs(tiled - plain))) > 0);  // their rounding tells them apart
    check_close(usual(x, x, x, 1, scope).value(), length > 512 ? tiled : plain, 0);

    AttentionLog log;
    scope.log = &log;
    check_close(usual(x, x, x, 1, scope).value(), plain, 0);
    CHECK(rows(log.at(0).at(0)) == length);
}

TEST_CASE("a model with tiles plugged in can still be saved", "[ch33]") {
    DecoderOnly model(
        {.vocabulary = 7, .layers = 1, .layer = {.d_model = 4, .heads = 2, .d_ff = 4}});
    use_self_attention(model.stack.encoder, tiled_attention);
    CHECK_NOTHROW(description_of(model));
}

TEST_CASE("the program takes the reader's scores, and measures", "[ch33]") {
    CHECK_THAT(run("ch33", {"--by-hand", "--scores", "4 3"}).output,
               ContainsSubstring("0.7311  0.2689"));
    CHECK_THAT(run("ch33", {"--scores", "1 2 3"}).errors, ContainsSubstring("--scores"));
    CHECK_THAT(run("ch33", {"--longest", "256"}).output, ContainsSubstring("tiles causal"));
}
