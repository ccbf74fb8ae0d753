// The checks of assignment 2. The numbers are those of chapters 7 and 8, or small enough to redo.
#include "checker/check.hpp"
#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/layer_norm.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

struct Standardised {
    Matrix x_hat;
    Real divisor;
};

Standardised standardised(const Matrix& x) {
    Standardised result{zeros(1, columns(x)), 0};
    Row x_hat = row(result.x_hat, 0);
    result.divisor = standardise(row(x, 0), x_hat);
    return result;
}

/// [1, 2, 3, 4] through a residual connection whose sub-layer squares each entry.
Matrix around_squaring(Norm placement) {
    const auto square = [](const Tensor& h) { return Tensor(h.value() * h.value()); };
    return Residual(Parameters(), 4, placement)(Tensor(numbers({1, 2, 3, 4})), square).value();
}

}  // namespace

CHECK_EXERCISE("head-columns", "two rows of six columns") {
    const Matrix all{{1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}};
    expect("Head 1 of 3", head_columns(all, 1, 3).copy(), {{3, 4}, {9, 10}},
           {{Matrix{{2, 3}, {8, 9}}, "a head starts one column after the last, not a whole head"},
            {Matrix{{1, 2}, {7, 8}}, "heads are counted from 0"}});
    expect("Head 1 of 2", head_columns(all, 1, 2).copy(), {{4, 5, 6}, {10, 11, 12}});
    expect_refusal("Four heads for six columns", [&] { head_columns(all, 0, 4); });
}

CHECK_EXERCISE("multi-head", "what the heads are given, and what becomes of their result") {
    MultiHeadAttention layer(Parameters(), {.d_model = 2, .heads = 2});
    layer.w_q.weight.assign({{2, 0}, {0, 2}});
    layer.w_k.weight.assign({{3, 0}, {0, 3}});
    layer.w_v.weight.assign({{5, 0}, {0, 5}});
    layer.w_o.weight.assign({{0, 1}, {1, 0}});
    bool called = false;
    layer.mechanism = [&](const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                          const Scope& scope) {
        expect("The queries", q.value(), numbers({2, 4}),
               {{numbers({1, 2}), "the queries are not projected"}});
        expect("The keys", k.value(), {{3, 0}, {0, 3}, {3, 3}},
               {{numbers({3, 6}), "the keys come from x. It is the memory that answers"}});
        expect("The values", v.value(), {{5, 0}, {0, 5}, {5, 5}},
               {{numbers({5, 10}), "the values come from x. It is the memory that answers"}});
        expect_that(heads == 2 && scope.mask.visible_keys(0, 1, 3) == 2,
                    "The number of heads and the scope must be passed on as they are");
        called = true;
        return Tensor(numbers({7, 9}));
    };
    const Tensor y = layer(Tensor(numbers({1, 2})), Tensor({{1, 0}, {0, 1}, {1, 1}}),
                           one_sentence(1, 3, Mask::padding(2)));
    expect_that(called, "The heads must be run by run_heads");
    expect("The result, if the heads give [7, 9]", y.value(), numbers({9, 7}),
           {{numbers({7, 9}), "W^O is missing"}});
}

CHECK_EXERCISE("standardise", "the row 1, 2, 3, 4") {
    const auto [x_hat, divisor] = standardised(numbers({1, 2, 3, 4}));
    expect(
        "x_hat", x_hat, numbers({-1.3416, -0.4472, 0.4472, 1.3416}),
        {{numbers({-1.1619, -0.3873, 0.3873, 1.1619}),
          "the variance is divided by n − 1, as for a sample. A layer norm divides by n"},
         {numbers({-1.2, -0.4, 0.4, 1.2}), "the row is divided by the variance, not by its root"},
         {numbers({0.8944, 1.7888, 2.6833, 3.5777}), "the mean is not subtracted"},
         {zeros(1, 4), "nothing is written. Assigning one Row to another copies no numbers"}});
    expect("The returned number", numbers({divisor}), numbers({1.1180}),  // √1.25
           {{numbers({1.25}), "this is the variance, not the divisor"}});
}

CHECK_EXERCISE("standardise", "rows with little or no spread") {
    // The variance is 10⁻⁶, and 0.001 / √(10⁻⁶ + 10⁻⁵) = 0.3015.
    expect("x_hat of 0 and 0.002", standardised(numbers({0, 0.002})).x_hat,
           numbers({-0.3015, 0.3015}),
           {{numbers({-0.9901, 0.9901}), "ε is added outside the root. It belongs inside"},
            {numbers({-1, 1}), "ε is missing"}});
    expect("x_hat of 5, 5, 5", standardised(numbers({5, 5, 5})).x_hat, zeros(1, 3));
}

CHECK_EXERCISE("layer-norm", "two tokens, with a gain and a bias") {
    Tape tape;
    const Tensor y = tape.record([] {
        return layer_norm(Tensor({{1, 2, 3, 4}, {10, 10, 30, 30}}), Tensor(numbers({1, 2, 1, 1})),
                          Tensor(numbers({0, 0, 0, 10})));
    });
    expect("The result", y.value(), {{-1.3416, -0.8944, 0.4472, 11.3416}, {-1, -2, 1, 11}},
           {{Matrix{{-1, -2, -1, 9}, {1, 2, 1, 11}},
             "it runs over the wrong axis. Each token's row is standardised by itself"},
            {Matrix{{-1.3416, -0.4472, 0.4472, 1.3416}, {-1, -1, 1, 1}},
             "the gain and the bias are not applied"}});
    expect_that(tape.size() == 1, "The function must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("residual", "the three placements, round a sub-layer that squares") {
    expect("With no norm", around_squaring(Norm::none), numbers({2, 6, 12, 20}),
           {{numbers({1, 4, 9, 16}), "the input is not added"}});
    const Matrix post = numbers({-1.1795, -0.5898, 0.2949, 1.4744});  // [−8, −4, 2, 10] / √46
    const Matrix pre = numbers({2.8, 2.2, 3.2, 5.8});                 // x + [1.8, 0.2, 0.2, 1.8]
    expect("Post-norm", around_squaring(Norm::post), post, {{pre, "this is pre-norm"}});
    expect("Pre-norm", around_squaring(Norm::pre), pre,
           {{post, "this is post-norm"},
            {numbers({0.4584, -0.2472, 0.6472, 3.1416}),
             "the input is normalised before it is added. Only the sub-layer's copy should be"}});
}

CHECK_EXERCISE("residual", "training can follow the sum") {
    const auto same = [](const Tensor& h) { return h; };
    Tape tape;
    tape.record([&] { return Residual(Parameters(), 2, Norm::none)(Tensor(zeros(1, 2)), same); });
    expect_that(tape.size() == 1, "The Tensors themselves must be added, not their value()s");
}

CHECK_EXERCISE("sinusoids", "three positions by the paper's formula") {
    expect(
        "The table", sinusoids(3, 4),
        {{0, 1, 0, 1}, {0.8415, 0.5403, 0.01, 1}, {0.9093, -0.4161, 0.02, 0.9998}},
        {{Matrix{{0, 1, 0, 1}, {0.8415, 0.995, 0.01, 1}, {0.9093, 0.9801, 0.02, 1}},
          "each column has its own frequency. Columns 2i and 2i + 1 share one"},
         {Matrix{
              {0, 1, 0, 1}, {0.8415, 0.5403, 0.8415, 0.5403}, {0.9093, -0.4161, 0.9093, -0.4161}},
          "the exponent is a division of whole numbers, and comes out as 0"}});
}

CHECK_EXERCISE("sinusoids", "three positions in the layout of halves, and odd widths") {
    expect("The table", sinusoids(3, 4, SinusoidLayout::halves),
           {{0, 0, 1, 1}, {0.8415, 0.0001, 0.5403, 1}, {0.9093, 0.0002, -0.4161, 1}});
    expect("The table at width 3", sinusoids(2, 3, SinusoidLayout::halves),
           {{0, 1, 0}, {0.8415, 0.5403, 0}});
}

CHECK_EXERCISE("bug", "a feed-forward network of two units") {
    FeedForward network(Parameters(), 2, 2);
    network.expand.weight.assign({{1, 1}, {1, -1}});  // [1, 3] becomes [4, −2]
    network.contract.weight.assign({{1, -1}, {5, 7}});
    expect("The result", network(Tensor(numbers({1, 3}))).value(), numbers({4, -4}));
}

CHECK_EXERCISE("bug", "two heads on two words and a filler") {
    // All scores are equal, so each head averages the values of the words.
    const Matrix same = zeros(3, 2);
    const Matrix v{{2, 10}, {4, 20}, {99, 99}};
    expect("Z", attend_heads(same, same, v, 2, Mask::padding(2)).z, {{3, 15}, {3, 15}, {3, 15}});
}
