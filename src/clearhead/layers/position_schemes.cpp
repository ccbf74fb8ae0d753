#include "clearhead/layers/position_schemes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "clearhead/ops/add.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

// Any other scheme needs only the table's length, so its table has no columns.
InputPositions::InputPositions(const Parameters& parameters, PositionScheme chosen, Size max_length,
                               Size d_model, SinusoidLayout layout, double scale)
    : PositionalEncoding(max_length, chosen == PositionScheme::sinusoidal ? d_model : 0, layout),
      scheme(chosen) {
    if (scheme == PositionScheme::learned) {
        learned.emplace(parameters, max_length, d_model).scale = static_cast<Real>(scale);
    }
}

Tensor InputPositions::operator()(const Tensor& x, const std::vector<Size>& positions) const {
    if (scheme == PositionScheme::sinusoidal) {
        return PositionalEncoding::operator()(x, positions);
    }
    require_within_length(positions);
    return learned ? x + (*learned)(positions) : x;  // a position is looked up as a token is
}

Matrix alibi_table(Size heads, Size reach) {
    Matrix table = unfilled(heads, 2 * reach + 1);
    for (Size h = 0; h < heads; ++h) {
        const double slope =
            std::exp2(-8 * static_cast<double>(h + 1) / static_cast<double>(heads));
        for (Size distance = 0; distance <= reach; ++distance) {
            const auto bias = static_cast<Real>(0 - slope * static_cast<double>(distance));
            table(h, reach - distance) = bias;
            table(h, reach + distance) = bias;
        }
    }
    return table;
}

namespace {

/// With a stretch, a wave that turns less than once in the context is slowed by all of it, one that
/// turns over four times keeps its speed, and those between get a blend.
Matrix rope_table(const LayerShape& shape, Size length) {
    const Size d_k = shape.key_width();
    if (shape.rope_stretch == 1) {
        return sinusoids(length, d_k, SinusoidLayout::interleaved, shape.rope_base);
    }
    Matrix table = unfilled(length, d_k);
    for (Size column = 0; column + 1 < d_k; column += 2) {
        const double usual = std::pow(shape.rope_base, -static_cast<double>(column) / d_k);
        const double turns = usual * shape.rope_context / (2 * std::numbers::pi);
        const double speed =
            std::lerp(usual / shape.rope_stretch, usual, std::clamp((turns - 1) / 3, 0.0, 1.0));
        for (Size position = 0; position < length; ++position) {
            table(position, column) = static_cast<Real>(std::sin(speed * position));
            table(position, column + 1) = static_cast<Real>(std::cos(speed * position));
        }
    }
    return table;
}

}  // namespace

AttentionPositions attention_positions(const Parameters& parameters, PositionScheme scheme,
                                       const LayerShape& shape, Size max_length) {
    const auto fixed = [](Matrix table) { return Tensor(std::move(table), TensorRole::constant); };
    switch (scheme) {
        case PositionScheme::relative:
            return {.bias = parameters.add("relative_bias",
                                           zeros(shape.heads, 2 * shape.relative_reach + 1),
                                           TensorRole::table),
                    .gain = relative_gain};
        case PositionScheme::alibi:
            return {.bias = fixed(alibi_table(shape.heads, max_length))};
        case PositionScheme::rope:
            return {.rope = fixed(rope_table(shape, max_length))};
        default:
            return {};
    }
}

void require_heeds_bias(const MultiHeadAttention& layer) {
    const auto with = [&](Matrix bias) {  // two tokens, of which only the first has a value
        const Tensor q(zeros(2, layer.w_q.weight.columns()));
        const Tensor k(zeros(2, layer.w_k.weight.columns()));
        Tensor v(zeros(2, layer.w_v.weight.columns()));
        v.mutable_value()(0, 0) = 1;
        const Scope scope{.queries = {{0, 2}},
                          .keys = {{0, 2}},
                          .group = layer.group,
                          .bias = Tensor(std::move(bias))};
        return layer.mechanism(q, k, v, layer.heads, scope).release();
    };
    require(
        !layer.positions.bias || with(alibi_table(layer.heads, 1)) != with(zeros(layer.heads, 3)),
        "this mechanism leaves out the bias of the model's position scheme");
}

}  // namespace clearhead
