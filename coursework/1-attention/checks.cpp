// The checks of assignment 1. Most numbers are those worked by hand in chapters 3 and 4.
#include "checker/check.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/packed_attention.hpp"
#include "clearhead/ops/softmax.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

/// With zeros added, to make chapter 3's d_k of 64.
Matrix widened(const Matrix& m) {
    Matrix wide = zeros(rows(m), 64);
    paste(wide, m, 0, 0);
    return wide;
}

// "Thinking Machines", and then "Thinking Machines Learn".
Matrix queries() {
    return widened({{8, 4, 4}, {4, 0, 0}});
}
Matrix keys() {
    return widened({{8, 6, 6}, {6, 4, 8}});
}
Attention attend_three_words(const Mask& mask) {
    return attend(widened({{8, 4, 4}, {4, 0, 0}, {6, 4, 4}}),
                  widened({{8, 6, 6}, {6, 4, 8}, {8, 4, 8}}),
                  Matrix{{2, 0, 2}, {0, 2, 4}, {2, 2, 0}}, mask);
}

void expect_worked_weights(const Matrix& weights) {
    expect("The weights", weights, {{0.8808, 0.1192}, {0.7311, 0.2689}},
           {{Matrix{{1, 0.9999}, {0, 0.0001}},
             "the softmax runs over the wrong axis. Each row must add up to 1, not each column"},
            {Matrix{{0.8808, 0.1192}, {0, 0}}, "all rows share one total. Each needs its own"},
            {Matrix{{1, 0}, {0.9997, 0.0003}}, "the scores are not divided by √d_k"},
            {Matrix{{14, 12}, {4, 3}}, "these are still the scores"}});
}

Matrix after_softmax(Matrix scores) {
    softmax(row(scores, 0));
    return scores;
}

Matrix returned_by_softmax(Matrix scores) {
    return numbers({softmax(row(scores, 0))});
}

/// How many keys each query sees.
Matrix seen(const Mask& mask, Size query_count, Size key_count) {
    std::vector<Size> counts(query_count);
    for (Size query = 0; query < query_count; ++query) {
        counts[query] = mask.visible_keys(query, query_count, key_count);
    }
    return whole_numbers(counts);
}

}  // namespace

CHECK_EXERCISE("scores", "chapter 3's two words, with d_k = 64") {
    expect("The scores", attention_scores(queries(), keys()), {{14, 12}, {4, 3}},
           {{Matrix{{112, 96}, {32, 24}}, "the scores are not divided by √d_k"},
            {Matrix{{1.75, 1.5}, {0.5, 0.375}}, "they are divided by d_k itself, not by its root"},
            {Matrix{{79.196, 67.882}, {22.627, 16.971}},
             "d_k is taken to be the number of words. It is the number of columns"},
            {Matrix{{14, 4}, {12, 3}}, "queries and keys are swapped. A row belongs to a query"}});
}

CHECK_EXERCISE("scores", "one query and three keys, with d_k = 4") {
    const Matrix k{{2, 0, 1, 0}, {0, 1, 1, 2}, {1, 1, 1, -5}};  // the dot products are 2, 4 and −2
    expect("The scores", attention_scores(numbers({1, 2, 0, 1}), k), numbers({1, 2, -1}),
           {{numbers({0.25, 0.5, -0.25}), "the divisor is always 8. It must follow the width"}});
}

CHECK_EXERCISE("softmax", "softmax of the scores 14 and 12") {
    expect("The row afterwards", after_softmax(numbers({14, 12})), numbers({0.8808, 0.1192}),
           {{numbers({14, 12}), "the row is unchanged. The weights must be written into it"},
            {numbers({1, 0.1353}), "the exponentials are not divided by their total"},
            {numbers({0.5385, 0.4615}), "the scores are shared out without their exponentials"}});
    // log(e¹⁴ + e¹²) = 14 + log 1.1353
    expect(
        "The returned number", returned_by_softmax(numbers({14, 12})), numbers({14.1269}),
        {{numbers({0.1269}), "this belongs to the shifted scores, not to the original ones"},
         {numbers({1.1353}), "this is the shifted scores' total, not the logarithm of a total"}});
}

CHECK_EXERCISE("softmax", "softmax of very large and very small scores") {
    expect("The weights of 10000, 9999 and −10000", after_softmax(numbers({10000, 9999, -10000})),
           numbers({0.7311, 0.2689, 0}),
           {{numbers({not_a_number, not_a_number, 0}),
             "an exponential overflowed. Only the differences between scores matter"}});
    expect("The weights of −10000 and −10001", after_softmax(numbers({-10000, -10001})),
           numbers({0.7311, 0.2689}),
           {{numbers({not_a_number, not_a_number}),
             "every exponential was rounded to 0. The largest score may be negative"}});
    expect("The number returned for 1000 and 1000", returned_by_softmax(numbers({1000, 1000})),
           numbers({1000.6931}));
}

CHECK_EXERCISE("softmax", "softmax of hidden scores") {
    expect("The weights of 4, 3 and −∞", after_softmax(numbers({4, 3, -infinity})),
           numbers({0.7311, 0.2689, 0}));
    expect(
        "The weights of −∞ and −∞", after_softmax(numbers({-infinity, -infinity})), zeros(1, 2),
        {{numbers({not_a_number, not_a_number}), "a row that is all −∞ needs a case of its own"}});
    expect("The number returned for them", returned_by_softmax(numbers({-infinity, -infinity})),
           numbers({-infinity}));
}

CHECK_EXERCISE("softmax", "softmax_rows of chapter 3's scores, and of three rows of two") {
    expect_worked_weights(softmax_rows({{14, 12}, {4, 3}}));
    expect("The weights of equal scores", softmax_rows(zeros(3, 2)), filled(3, 2, 0.5));
}

CHECK_EXERCISE("visible-keys", "four queries and four keys") {
    expect("The counts with no mask", seen(Mask::none(), 4, 4), numbers({4, 4, 4, 4}));
    expect("The counts with 3 real keys", seen(Mask::padding(3), 4, 4), numbers({3, 3, 3, 3}));
    expect("The counts under the causal mask", seen(Mask::causal(), 4, 4), numbers({1, 2, 3, 4}),
           {{numbers({0, 1, 2, 3}), "the diagonal is hidden. A position also sees itself"},
            {numbers({2, 3, 4, 5}), "each position sees the next word, which is its answer"},
            {numbers({2, 3, 4, 4}), "each position sees the next word, which is its answer"}});
    expect("The counts under the causal mask with 2 real keys",
           seen(Mask::causal().combined_with(Mask::padding(2)), 4, 4), numbers({1, 2, 2, 2}),
           {{numbers({1, 2, 3, 4}), "a causal mask can have padding too"}});
}

CHECK_EXERCISE("visible-keys", "two queries and five keys") {
    expect("The counts with no mask", seen(Mask::none(), 2, 5), numbers({5, 5}));
    expect("The counts under the causal mask", seen(Mask::causal(), 2, 5), numbers({4, 5}),
           {{numbers({1, 2}), "the queries are taken as the first positions. They are the last"}});
}

CHECK_EXERCISE("hide", "the causal mask on two words") {
    expect("The scores", Mask::causal().hide({{14, 12}, {4, 3}}), {{14, -infinity}, {4, 3}},
           {{Matrix{{14, 0}, {4, 3}}, "hidden scores are 0, which is an ordinary score"},
            {Matrix{{14, infinity}, {4, 3}}, "hidden scores are +∞, which would win"},
            {Matrix{{14, 12}, {-infinity, 3}}, "the past is hidden, and not the future"}});
}

CHECK_EXERCISE("hide", "two queries and three keys, of which one is real") {
    expect("The scores", Mask::padding(1).hide({{1, 2, 3}, {4, 5, 6}}),
           {{1, -infinity, -infinity}, {4, -infinity, -infinity}});
}

CHECK_EXERCISE("attend", "chapter 3's two words") {
    const Attention attention = attend(queries(), keys(), Matrix{{2, 0, 2}, {0, 2, 4}});
    expect_worked_weights(attention.weights);
    expect("Z", attention.z, {{1.7616, 0.2384, 2.2384}, {1.4621, 0.5379, 2.5379}},
           {{widened({{7.7616, 5.7616, 6.2384}, {7.4621, 5.4621, 6.5379}}),
             "the keys are mixed, and not the values"},
            {Matrix{{28, 24, 76}, {8, 6, 20}},
             "the values are mixed by the scores, not the weights"}});
}

CHECK_EXERCISE("attend", "three words under the causal mask") {
    const Attention attention = attend_three_words(Mask::causal());
    expect("The weights", attention.weights,
           {{1, 0, 0}, {0.7311, 0.2689, 0}, {0.4498, 0.1004, 0.4498}},
           {{Matrix{{0.4683, 0.0634, 0.4683}, {0.4223, 0.1554, 0.4223}, {0.4498, 0.1004, 0.4498}},
             "the mask is not applied, or what it returns is thrown away"},
            {Matrix{{0.4683, -infinity, -infinity},
                    {0.4223, 0.1554, -infinity},
                    {0.4498, 0.1004, 0.4498}},
             "the mask is applied after the softmax"}});
    expect("Z", attention.z, {{2, 0, 2}, {1.4621, 0.5379, 2.5379}, {1.7993, 1.1004, 1.3011}});
}

CHECK_EXERCISE("bug", "from token ids to values") {
    // Tokens 1 and 0, times √4, are [0, 0, 0, 0] and [2, 4, 0, 6].
    const Tensor x = embed({1, 0}, Tensor({{1, 2, 0, 3}, {0, 0, 0, 0}}));
    const Tensor w({{1, 0}, {0, 1}, {1, 1}, {1, 0}});
    expect("The values", linear(x, w, Tensor(numbers({10, 20}))).value(), {{10, 20}, {18, 24}});
}

CHECK_EXERCISE("bug", "two packed sentences of two words, under the causal mask") {
    // All scores are equal, so each word gets the average of the values that it sees.
    const Tensor same(zeros(4, 2));
    const Tensor v({{2, 0}, {4, 2}, {10, 0}, {20, 6}});
    const Packing packing{{0, 2}, {2, 2}};
    const Scope scope{.queries = packing, .keys = packing, .mask = Mask::causal()};
    expect("Z", packed_attention(same, same, v, 1, scope).value(),
           {{2, 0}, {3, 1}, {10, 0}, {15, 3}});
}
