// The checks of assignment 6, with numbers that you can redo by hand.
#include <numbers>

#include "checker/check.hpp"
#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/linear_attention.hpp"
#include "clearhead/ops/random_features.hpp"
#include "clearhead/ops/rotary.hpp"
#include "rotating.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

/// The weights of the last of two tokens, when each score is the cosine of the distance.
Matrix last_rope_weights(Size queries) {
    const Matrix q = repeat_row(numbers({std::numbers::sqrt2, 0}), 2);
    const Matrix z = last_rows_with_rope(q, {{1, 0}, {1, 0}}, {{1, 0}, {0, 1}}, queries);
    return pick_rows(z, {queries - 1});
}

}  // namespace

CHECK_EXERCISE("rope", "one pair by a right angle, and one with sine 0.6 and cosine 0.8") {
    const Matrix sin_cos = numbers({1, 0, 0.6, 0.8});
    const Tensor x(numbers({1, 0, 0, 2}));
    expect("The result", rotate_pairs(x, sin_cos).value(), numbers({0, 1, -1.2, 1.6}),
           {{numbers({0, -1, 1.2, 1.6}), "the pairs turn the wrong way"},
            {numbers({0, 0, -1.2, 0.88}), "a pair's first entry is overwritten while still needed"},
            {numbers({1, 0, -1.6, 1.2}), "the sine and the cosine are exchanged"}});
    Tape tape;
    Matrix dy = numbers({0, 1, -1.2, 1.6});
    rotate_pairs_backward(tape, dy, x, sin_cos);
    expect("That result turned back, with a direction of −1", tape.gradient(x), x.value());
}

CHECK_EXERCISE("rope", "two tokens and two heads, at no angle and at a right angle") {
    expect("The result",
           rotate_pairs(Tensor({{1, 2, 3, 4}, {1, 2, 3, 4}}), {{0, 1}, {1, 0}}).value(),
           {{1, 2, 3, 4}, {-2, 1, -4, 3}},
           {{Matrix{{1, 2, 3, 4}, {-2, 1, 3, 4}}, "only the first head is turned"}});
}

CHECK_EXERCISE("offsets", "four tokens, and the table 10, 20, 30, 40, 50") {
    const Matrix bias{{30, 40, 50, 50}, {20, 30, 40, 50}, {10, 20, 30, 40}, {10, 10, 20, 30}};
    expect("The bias", offset_bias(numbers({10, 20, 30, 40, 50}), 0, 4, 4), bias,
           {{transposed(bias).copy(), "earlier and later are exchanged"}});
}

CHECK_EXERCISE("alibi", "two heads with a reach of 2, and three with a reach of 1") {
    expect("The table", alibi_table(2, 2),  // the slopes are 1/16 and 1/256
           {{-0.125, -0.0625, 0, -0.0625, -0.125}, {-0.0078, -0.0039, 0, -0.0039, -0.0078}},
           {{Matrix{{-2, -1, 0, -1, -2}, {-0.125, -0.0625, 0, -0.0625, -0.125}},
             "the formula counts heads from 1"}});
    expect("The table of three heads", alibi_table(3, 1),
           {{-0.1575, 0, -0.1575}, {-0.0248, 0, -0.0248}, {-0.0039, 0, -0.0039}},
           {{Matrix{{-0.25, 0, -0.25}, {-0.0313, 0, -0.0313}, {-0.0039, 0, -0.0039}},
             "the exponent is a division of whole numbers"}});
}

CHECK_EXERCISE("features", "the vectors 2, 0, 0, 2 and 0, 0, 0, 0, in three directions") {
    // The first u is [√2, 0, 0, √2], and half its squared length is 2.
    const Matrix x{{2, 0, 0, 2}, {0, 0, 0, 0}};
    expect("The logarithms", log_features(x, {{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 0, 0, 0}}),
           {{-0.5858, -3.4142, -2}, {0, 0, 0}},
           {{Matrix{{-2, -6, -4}, {0, 0, 0}}, "x is used in place of u"},
            {Matrix{{1.4142, -1.4142, 0}, {0, 0, 0}}, "the length's term is missing"},
            {Matrix{{-2.5858, -5.4142, -4}, {0, 0, 0}}, "the squared length is not halved"}});
}

CHECK_EXERCISE("bug", "learned positions that are all 0 change nothing") {
    const Parameters parameters;
    const InputPositions positions(parameters, PositionScheme::learned, 3, 2);
    parameters.find("table").assign(zeros(3, 2));
    const Matrix x{{1, 2}, {3, 4}};
    expect("The result", positions(Tensor(x), {0, 1}).value(), x);
}

CHECK_EXERCISE("bug", "with equal features, causal linear attention gives running averages") {
    const Matrix v = numbers({2, 4, 9});
    expect("Z", attend_linearly(zeros(3, 2), zeros(3, 2), transposed(v), Mask::causal()).z,
           transposed(numbers({2, 3, 5})).copy());
}

CHECK_EXERCISE("bug", "RoPE on two equal tokens") {
    const Matrix weights = numbers({0.3871, 0.6129});  // the softmax of cos 1 and cos 0
    expect("The last token's weights", last_rope_weights(2), weights);
    expect("The same when it asks alone", last_rope_weights(1), weights);
}
