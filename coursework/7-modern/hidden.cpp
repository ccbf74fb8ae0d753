// The teacher's checks of assignment 7: made-up inputs, against finite differences and plain loops.
#include <cmath>

#include "../4-learning/gradients.hpp"
#include "caching.hpp"
#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/gelu.hpp"
#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/rms_norm.hpp"
#include "clearhead/ops/rotary.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

constexpr Size modern_trials = 10;

Matrix plain_swiglu(const Matrix& both) {
    Matrix y = unfilled(rows(both), columns(both) / 2);
    for (Size i = 0; i < rows(y); ++i) {
        for (Size j = 0; j < columns(y); ++j) {
            y(i, j) = both(i, j) / (1 + std::exp(-both(i, j))) * both(i, columns(y) + j);
        }
    }
    return y;
}

/// Hypotheses fork and die at random, and each must keep the rows of its own line of parents.
void follow_hypotheses(bool rope) {
    Cached head(4, 2, rope);
    std::vector<Matrix> keys(2, zeros(0, 4));
    std::vector<Matrix> values = keys;
    for (Size step = 0; step < modern_trials; ++step) {
        std::vector<Size> parents(any_size(1, 4));
        std::ranges::generate(parents, [&] { return any_size(0, keys.size() - 1); });
        const Size count = any_size(1, 3);
        const Matrix k = any_matrix(count * parents.size(), 4);
        const Matrix v = any_matrix(rows(k), 4);
        head.step(parents, k, v);
        const auto longer = [&](const Matrix& past, const Matrix& newest, Size i) {
            Matrix all = unfilled(rows(past) + count, 4);
            paste(all, past, 0, 0);
            paste(all, Block(newest).take_rows({i * count, count}).copy(), rows(past), 0);
            return all;
        };
        std::vector<Matrix> next_keys;
        std::vector<Matrix> next_values;
        for (Size i = 0; i < parents.size(); ++i) {
            const Matrix all = next_keys.emplace_back(longer(keys[parents[i]], k, i));
            const Matrix turned = rotate_pairs(Tensor(all), sinusoids(rows(all), 4)).value();
            expect("A hypothesis's keys", head.keys[i], rope ? turned : all);
            expect("Its queries", Block(head.queries).take_rows({i * count, count}).copy(),
                   Block(rope ? turned : all).take_rows({rows(all) - count, count}).copy());
            expect("Its values", head.values[i],
                   next_values.emplace_back(longer(values[parents[i]], v, i)));
        }
        keys = next_keys;
        values = next_values;
    }
}

}  // namespace

CHECK_EXERCISE("rms-norm", "rows of many widths") {
    for (Size trial = 0; trial < modern_trials; ++trial) {
        const Matrix x = any_matrix(any_size(1, 4), any_size(1, 20));
        const Matrix gain = any_matrix(1, columns(x));
        const Real epsilon = static_cast<Real>(any_size(1, 9)) / 10;
        Matrix y = x * gain;
        for (Size i = 0; i < rows(x); ++i) {
            row(y, i) /= std::sqrt(row_dot(row(x, i), row(x, i)) / columns(x) + epsilon);
        }
        expect("The result", rms_norm(Tensor(x), Tensor(gain), epsilon).value(), y);
    }
    const Tensor x(any_matrix(2, 5));
    expect_gradient(
        "The taped gradient", [&] { return rms_norm(x, Tensor(filled(1, 5, 2)), 1); }, x);
}

CHECK_EXERCISE("rms-gradient", "several tokens, and tensors that are used twice") {
    for (Size trial = 0; trial < modern_trials; ++trial) {
        const Tensor x(any_matrix(any_size(1, 3), any_size(2, 6)));
        const Tensor gain(any_matrix(1, x.columns()));
        const auto twice = [&] { return times(rms_norm(x, gain, 0.5), rms_norm(x, gain, 1)); };
        expect_gradient("dx", twice, x);
        expect_gradient("The gain's gradient", twice, gain);
    }
}

CHECK_EXERCISE("swiglu", "many shapes, and a tensor that is used twice") {
    for (Size trial = 0; trial < modern_trials; ++trial) {
        const Tensor x(any_matrix(any_size(1, 3), 2 * any_size(1, 4)));
        expect("SwiGLU", gated<silu>(x).value(), plain_swiglu(x.value()));
        expect_gradient(
            "Its gradient", [&] { return gated<silu>(x); }, x);
        expect_gradient(
            "That of x · SiLU(x)", [&] { return times(x, silu(x)); }, x);
        expect_gradient(
            "That of x · x", [&] { return times(x, x); }, x);
    }
}

CHECK_EXERCISE("groups", "against ordinary heads, each with a copy of its group's keys") {
    for (Size trial = 0; trial < modern_trials; ++trial) {
        const Size shared = any_size(1, 3);
        const Size d_k = any_size(1, 4);
        AttentionLog log;
        Scope scope = one_sentence(3, 4, trial % 2 == 0 ? Mask::causal() : Mask::none());
        scope.group = any_size(2, 3);
        scope.log = &log;
        const Size heads = shared * scope.group;
        const Matrix q = any_matrix(3, heads * d_k);
        const Tensor k(any_matrix(4, shared * d_k));
        const Tensor v(any_matrix(4, shared * any_size(1, 4)));
        const Heads ours = attend_groups(q, k.value(), v.value(), heads, scope);
        const Heads plain =
            attend_heads(q, ungrouped(k, heads, scope.group).value(),
                         ungrouped(v, heads, scope.group).value(), heads, scope.mask);
        expect("Z", ours.z, plain.z);
        expect("The last head's weights", ours.weights.at(heads - 1), plain.weights.back());
    }
}

CHECK_EXERCISE("append", "several hypotheses, with several new tokens each") {
    follow_hypotheses(false);
}

CHECK_EXERCISE("cache", "hypotheses that fork and end, with and without RoPE") {
    follow_hypotheses(false);
    follow_hypotheses(true);
}

CHECK_EXERCISE("bug", "other numbers") {
    const Matrix x = any_matrix(2, 6);
    expect("GELU", numbers({gelu(Tensor(x)).value()(0, 0)}),
           numbers({x(0, 0) * std::erfc(-x(0, 0) / std::sqrt(2.0)) / 2}));
    const auto llamas = activation_of({.activation = ActivationKind::silu, .gated = true});
    expect("Llama's hidden units", llamas(Tensor(x)).value(), plain_swiglu(x));
    const Size earlier = any_size(1, 30);
    expect("The position", whole_numbers({position_after(earlier)}), whole_numbers({earlier}));
}
