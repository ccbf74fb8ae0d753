#include "clearhead/layers/multi_head_attention.hpp"

#include <numbers>
#include <tuple>

#include "clearhead/layers/head_probes.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/ops/scale.hpp"

namespace clearhead {

namespace {

// W^Q, W^K and W^V start as if they were one matrix three times as wide, as they do in PyTorch.
// Smaller scores make attention start out spread evenly.
constexpr double input_gain = 1 / std::numbers::sqrt2;

}  // namespace

MultiHeadAttention::MultiHeadAttention(const Parameters& parameters, const LayerShape& shape)
    : heads(shape.heads),
      w_q(parameters.with_biases(shape.biases) / "w_q", shape.d_model, heads * shape.key_width(),
          input_gain),
      w_k(parameters.with_biases(shape.biases) / "w_k", shape.d_model,
          shape.shared_heads() * shape.key_width(), input_gain),
      w_v(parameters.with_biases(shape.biases) / "w_v", shape.d_model,
          shape.shared_heads() * shape.value_width(), input_gain),
      w_o(parameters.with_biases(shape.biases) / "w_o", heads * shape.value_width(), shape.d_model),
      group(heads / shape.shared_heads()),
      probe_site(detail::site_of_heads(parameters, heads)) {
    if (shape.head_norm) {
        const auto epsilon = static_cast<Real>(shape.norm_epsilon);
        norms = {{parameters / "q_norm", shape.key_width(), epsilon, NormKind::rms},
                 {parameters / "k_norm", shape.key_width(), epsilon, NormKind::rms}};
    }
}

Tensor MultiHeadAttention::operator()(const Tensor& x, const Tensor& memory,
                                      const Scope& scope) const {
    const Tensor z = run_heads(w_q(x), w_k(memory), w_v(memory), scope);  // [tokens, heads · d_v]
    return w_o(z);                                                        // [tokens, d_model]
}

Tensor MultiHeadAttention::run_heads(Tensor q, Tensor k, Tensor v, Scope scope) const {
    if (norms) {  // chapter 30
        q = in_each_head(norms->q, q);
        k = in_each_head(norms->k, k);
    }
    if (positions.rope) {  // chapter 21
        const Matrix sin_cos = pick_rows(positions.rope->value(), query_positions(scope));
        q = rotate_pairs(q, sin_cos);
        k = rotate_pairs(k, sin_cos);
    }
    if (scope.cache != nullptr) {  // chapter 17
        std::tie(k, v) = scope.cache->extend(*this, k, v);
    }
    if (positions.bias) {  // chapter 21
        scope.bias =
            positions.gain == 1 ? *positions.bias : scaled(*positions.bias, positions.gain);
    }
    scope.group = group;  // chapter 28
    const Tensor z = mechanism(q, k, v, heads, scope);
    return probe_site.is_live() ? detail::show_heads(*this, q, k, v, scope, z) : z;
}

}  // namespace clearhead
