// The teacher's checks of assignment 2: made-up inputs, against the equations in plain loops.
#include <cmath>

#include "checker/check.hpp"
#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/layer_norm.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

constexpr Size head_trials = 10;

/// By another road: the variance is the mean square less the squared mean.
double plain_divisor(const Matrix& x, Size i) {
    const auto n = static_cast<double>(columns(x));
    const double mean = row_sum(row(x, i)) / n;
    return std::sqrt(row_dot(row(x, i), row(x, i)) / n - mean * mean + 1e-5);
}

Matrix plain_norm(const Matrix& x) {
    Matrix y = x;
    for (Size i = 0; i < rows(x); ++i) {
        for (Size j = 0; j < columns(x); ++j) {
            const double mean = row_sum(row(x, i)) / static_cast<double>(columns(x));
            y(i, j) = static_cast<Real>((x(i, j) - mean) / plain_divisor(x, i));
        }
    }
    return y;
}

Matrix plain_heads(const Matrix& q, const Matrix& k, const Matrix& v, Size heads) {
    Matrix z = zeros(rows(q), columns(v));
    for (Size h = 0; h < heads; ++h) {
        const auto share = [&](const Matrix& m) {
            return Block(m).take_columns({columns(m) * h / heads, columns(m) / heads});
        };
        paste(z, attend(share(q), share(k), share(v), Mask::causal()).z, 0, columns(v) * h / heads);
    }
    return z;
}

}  // namespace

CHECK_EXERCISE("head-columns", "many widths and numbers of heads") {
    for (Size trial = 0; trial < head_trials; ++trial) {
        const Size heads = any_size(1, 5);
        const Size width = any_size(1, 4);
        const Size head = any_size(0, heads - 1);
        const Matrix own = any_matrix(any_size(1, 4), width);
        Matrix all = any_matrix(rows(own), heads * width);
        paste(all, own, 0, head * width);
        expect("The head's columns", head_columns(all, head, heads).copy(), own);
    }
}

CHECK_EXERCISE("multi-head", "three heads whose keys and values differ in width") {
    const Parameters parameters(inputs().bits());
    const MultiHeadAttention layer(parameters, {.d_model = 5, .heads = 3, .d_k = 4, .d_v = 2});
    for (Parameter parameter : parameters.all()) {
        parameter.tensor.assign(any_matrix(parameter.tensor.rows(), parameter.tensor.columns()));
    }
    const Tensor x(any_matrix(3, 5));
    const Tensor memory(any_matrix(4, 5));
    const Tensor k = layer.w_k(memory);
    const Tensor v = layer.w_v(memory);
    const Matrix y =
        layer.w_o(Tensor(plain_heads(layer.w_q(x).value(), k.value(), v.value(), 3))).value();
    const Scope scope = one_sentence(3, 4, Mask::causal());
    expect("The result", layer(x, memory, scope).value(), y);
}

CHECK_EXERCISE("standardise", "rows of many lengths and spreads") {
    for (Size trial = 0; trial < head_trials; ++trial) {
        const Matrix x = any_matrix(1, any_size(5, 40), trial % 2 == 0 ? 5 : 0.003);
        Matrix result = any_matrix(1, columns(x));
        Row x_hat = row(result, 0);
        expect("The returned number", numbers({standardise(row(x, 0), x_hat)}),
               numbers({plain_divisor(x, 0)}));
        expect("x_hat", result, plain_norm(x));
    }
}

CHECK_EXERCISE("layer-norm", "many shapes, gains and biases") {
    for (Size trial = 0; trial < head_trials; ++trial) {
        const Matrix x = any_matrix(any_size(1, 6), any_size(5, 9), 3);
        const Matrix gain = any_matrix(1, columns(x));
        const Matrix bias = any_matrix(1, columns(x));
        expect("The result", layer_norm(Tensor(x), Tensor(gain), Tensor(bias)).value(),
               plain_norm(x) * gain + bias);
    }
}

CHECK_EXERCISE("residual", "a projection as the sub-layer, which must run once") {
    const Matrix x = any_matrix(3, 6);
    const Matrix w = any_matrix(6, 6);
    const auto around = [&](Norm placement) {
        Size calls = 0;
        const Tensor y = Residual(Parameters(), 6, placement)(Tensor(x), [&](const Tensor& h) {
            ++calls;
            return Tensor(product(h.value(), w));
        });
        expect_that(calls == 1, "The sub-layer must run exactly once");
        return y.value();
    };
    expect("With no norm", around(Norm::none), x + product(x, w));
    expect("Post-norm", around(Norm::post), plain_norm(x + product(x, w)));
    expect("Pre-norm", around(Norm::pre), x + product(plain_norm(x), w));
}

CHECK_EXERCISE("sinusoids", "wider tables, a frequency at a time") {
    for (const Size d_model : {any_size(6, 9), any_size(10, 40), Size{11}}) {
        Matrix interleaved = zeros(50, d_model + 1);
        Matrix halves = zeros(50, d_model);
        const Size n = d_model / 2;
        for (Size place = 0; place < 50; ++place) {
            auto angle = static_cast<double>(place);
            for (Size column = 0; column < d_model; column += 2) {
                paste(interleaved, numbers({std::sin(angle), std::cos(angle)}), place, column);
                angle *= std::pow(1e-8, 1 / static_cast<double>(d_model));
            }
            angle = static_cast<double>(place);
            for (Size i = 0; i < n; ++i) {
                halves(place, i) = static_cast<Real>(std::sin(angle));
                halves(place, n + i) = static_cast<Real>(std::cos(angle));
                angle *= std::pow(1e-4, 1 / static_cast<double>(n - 1));
            }
        }
        expect("The paper's table", sinusoids(50, d_model),
               Block(interleaved).take_columns({0, d_model}).copy());
        expect("The table of halves", sinusoids(50, d_model, SinusoidLayout::halves), halves);
    }
}

CHECK_EXERCISE("bug", "a larger feed-forward network, and more heads") {
    const FeedForward network(Parameters(inputs().bits()), 4, 9);
    const Matrix x = any_matrix(3, 4);
    const Matrix inside = product(x, network.expand.weight.value());
    const Matrix kept = (inside + xt::abs(inside)) / 2;
    expect("The network's result", network(Tensor(x)).value(),
           product(kept, network.contract.weight.value()));
    const Matrix q = any_matrix(4, 6);
    const Matrix k = any_matrix(4, 6);
    const Matrix v = any_matrix(4, 9);
    expect("Z", attend_heads(q, k, v, 3, Mask::causal()).z, plain_heads(q, k, v, 3));
}
