#include "clearhead/layers/position_schemes.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "clearhead/layers/performer.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// For each of `tokens` rows, its row of `waves`. A sentence's last row is its last key's position.
Matrix waves_of(const Matrix& waves, Size tokens, const Packing& sentences, const Packing& keys) {
    std::vector<Size> positions(tokens);
    for (Size s = 0; s < sentences.size(); ++s) {
        const auto [first, count] = sentences[s];
        require(count <= keys[s].count && first + count <= tokens,
                "rope needs each sentence's queries to stand among its keys");
        require(keys[s].count <= rows(waves), "a sentence has more than {} tokens", rows(waves));
        std::iota(positions.data() + first, positions.data() + first + count,
                  keys[s].count - count);
    }
    return pick_rows(waves, positions);
}

/// The waves that turn from where `earlier` has left a pair to where `waves` should.
Matrix remaining_turn(const Matrix& waves, const Matrix& earlier) {
    require(columns(waves) == columns(earlier), "two rotations must have the same d_k");
    Matrix rest = unfilled(std::min(rows(waves), rows(earlier)), columns(waves));
    for (Size sine = 0, cosine = 1; cosine < rest.size(); sine += 2, cosine += 2) {
        rest.flat(sine) =
            waves.flat(sine) * earlier.flat(cosine) - waves.flat(cosine) * earlier.flat(sine);
        rest.flat(cosine) =
            waves.flat(cosine) * earlier.flat(cosine) + waves.flat(sine) * earlier.flat(sine);
    }
    return rest;
}

}  // namespace

InputPositions::InputPositions(const Parameters& parameters, PositionScheme chosen, Size max_length,
                               Size d_model, SinusoidLayout layout)
    : PositionalEncoding(max_length, d_model, layout), scheme(chosen) {
    if (scheme == PositionScheme::learned) {
        learned.emplace(parameters, max_length, d_model);
    }
}

Tensor InputPositions::operator()(const Tensor& x, const std::vector<Size>& positions) const {
    if (scheme == PositionScheme::sinusoidal) {
        return PositionalEncoding::operator()(x, positions);
    }
    require_within_length(positions);
    return learned ? x + (*learned)(positions) : x;  // a position is looked up as a token is
}

void InputPositions::scale_like(const Embedding& tokens) {
    if (learned) {
        learned->scale = tokens.scale;
    }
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

Tensor rotary_around(const AttentionMechanism& inner, const Tensor& q, const Tensor& k,
                     const Tensor& v, Size heads, Scope scope, const Matrix& waves) {
    check_scope(scope, q.rows());
    const Matrix* earlier = std::exchange(scope.turned_by, &waves);  // RoPE within RoPE turns once
    const Matrix rest = earlier != nullptr ? remaining_turn(waves, *earlier) : Matrix();
    const Matrix& turn = earlier != nullptr ? rest : waves;
    const Tensor turned_q = rotate_pairs(q, waves_of(turn, q.rows(), scope.queries, scope.keys));
    const Tensor turned_k = rotate_pairs(k, waves_of(turn, k.rows(), scope.keys, scope.keys));
    return inner(turned_q, turned_k, v, heads, scope);  // the values are not turned
}

Tensor rotary_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope, const Matrix& waves) {
    return rotary_around(packed_attention, q, k, v, heads, scope, waves);
}

Tensor BiasedAttention::operator()(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                                   Scope scope) const {
    const auto outer = std::exchange(scope.biases, std::make_shared<ScoreBiases>());
    scope.biases->tables.emplace(scheme, gain == 1 ? table : scaled(table, gain));
    if (outer) {
        scope.biases->tables.insert(outer->tables.begin(), outer->tables.end());
        outer->added = true;
    }
    Tensor z = inner(q, k, v, heads, scope);
    require(scope.biases->added || scope.queries.empty(),
            "the {} scheme adds a bias to the scores, and this attention mechanism leaves it out; "
            "choose other positions, or hand the scope on to packed_attention",
            scheme);
    return z;
}

AttentionMechanism self_attention_for(const Parameters& parameters, PositionScheme scheme,
                                      const LayerShape& shape, Size max_length) {
    AttentionMechanism inner = exact_attention;
    if (shape.performer_features > 0) {
        inner = performer(shape.performer_features, shape.key_width(), shape.performer_seed);
    }
    const auto fixed = [](Matrix table) { return Tensor(std::move(table), TensorRole::constant); };
    switch (scheme) {
        case PositionScheme::relative:
            return BiasedAttention{
                "relative",
                parameters.add("relative_bias", zeros(shape.heads, 2 * shape.relative_reach + 1),
                               TensorRole::table),
                relative_gain, inner};
        case PositionScheme::alibi:
            return BiasedAttention{"alibi", fixed(alibi_table(shape.heads, max_length)), 1, inner};
        case PositionScheme::rope:
            return RotatedAttention{fixed(sinusoids(max_length, shape.key_width(),
                                                    SinusoidLayout::interleaved, shape.rope_base)),
                                    inner};
        default:
            return inner;
    }
}

AttentionMechanism within_scheme_of(const AttentionMechanism& old,
                                    const AttentionMechanism& mechanism) {
    if (const auto* rope = old.target<RotatedAttention>()) {
        const AttentionMechanism inner = within_scheme_of(rope->inner, mechanism);
        return inner.target<RotatedAttention>() != nullptr ? inner
                                                           : RotatedAttention{rope->waves, inner};
    }
    if (const auto* bias = old.target<BiasedAttention>()) {
        return BiasedAttention{bias->scheme, bias->table, bias->gain,
                               within_scheme_of(bias->inner, mechanism)};
    }
    return mechanism;
}

}  // namespace clearhead
