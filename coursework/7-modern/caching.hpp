/// @file
/// Watching what a layer with a cache hands on to its mechanism.
#pragma once

#include "checker/check.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/layers/positions.hpp"

namespace clearhead::coursework {

/// One head of one layer with a cache, where each hypothesis gets some more rows at each step.
struct Cached {
    Cached(Size width, Size hypotheses, bool rope)
        : shape{.d_model = width, .heads = 1},
          cache(50, hypotheses),
          attention(Parameters(), shape) {
        attention.mechanism = [this](const Tensor& q, const Tensor& k, const Tensor& v, Size,
                                     const Scope& scope) {
            queries = q.value();
            for (const Range own : scope.keys) {
                keys.push_back(Block(k.value()).take_rows(own).copy());
                values.push_back(Block(v.value()).take_rows(own).copy());
            }
            return q;
        };
        if (rope) {
            attention.positions.rope = Tensor(sinusoids(50, width));
        }
    }
    Cached(const Cached&) = delete;
    Cached& operator=(const Cached&) = delete;

    /// Hypothesis i continues `parents[i]`, and has an equal share of the rows. Q is the same as K.
    void step(const std::vector<Size>& parents, const Matrix& k, const Matrix& v) {
        cache.advance(parents,
                      Sentences(std::vector<Ids>(parents.size(), Ids(rows(k) / parents.size()))));
        keys.clear();
        values.clear();
        attention.run_heads(Tensor(k), Tensor(k), Tensor(v), cache.scope());
        expect_that(keys.size() == parents.size(), "The mechanism must be called once");
    }

    LayerShape shape;
    KeyValueCache cache;
    MultiHeadAttention attention;
    Matrix queries;              ///< What the mechanism was given at the last step,
    std::vector<Matrix> keys;    ///< and for each hypothesis its keys
    std::vector<Matrix> values;  ///< and its values.
};

/// For the checks of the bug: where the cache puts a token that follows `earlier` others.
inline Size position_after(Size earlier) {
    KeyValueCache cache(50, 1);
    cache.advance({0}, Ids(earlier));
    cache.advance({0}, Ids(1));
    return query_positions(cache.scope()).at(0);
}

}  // namespace clearhead::coursework
