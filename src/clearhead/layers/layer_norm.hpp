/// @file
/// Layer normalisation with a learned gain and bias.
#pragma once

#include "clearhead/layers/parameters.hpp"
#include "clearhead/layers/probe_site.hpp"
#include "clearhead/layers/shape.hpp"
#include "clearhead/ops/layer_norm.hpp"

namespace clearhead {

/// layer_norm() with its own gain, which starts at 1, and bias, which starts at 0.
/// Or rms_norm(), which has no bias to learn.
struct LayerNorm {
    LayerNorm(const Parameters& parameters, Size d_model, Real epsilon = layer_norm_epsilon,
              NormKind kind = NormKind::layer);

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(const Tensor& x) const;

    Tensor gain;  ///< [1, d_model]
    Tensor bias;  ///< [1, d_model]

    ProbeSite probe_site;  ///< Shows its output.

  private:
    Real epsilon_;
    NormKind kind_;
};

/// The norm that a layer of this shape has.
LayerNorm norm_for(const Parameters& parameters, const LayerShape& shape);

/// The norm of each head's part of each row, for a norm that is as wide as one head.
Tensor in_each_head(const LayerNorm& norm, const Tensor& x);

}  // namespace clearhead
