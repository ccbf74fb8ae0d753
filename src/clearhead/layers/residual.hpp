/// @file
/// The connection that wraps every sub-layer.
#pragma once

#include <optional>
#include <string>

#include "clearhead/layers/layer_norm.hpp"
#include "clearhead/layers/shape.hpp"

namespace clearhead {

/// Adds a sub-layer's output to its input, with a layer norm after, before or not at all.
struct Residual {
    Residual(const Parameters& parameters, Size d_model, Norm where);

    /// Runs the sub-layer inside the connection.
    Tensor connect(const Tensor& x, const Sublayer& sublayer) const;
    /// The same, showing the residual stream `before` and `after` to any probe.
    Tensor operator()(const Tensor& x, const Sublayer& sublayer) const;

    Norm placement;                 ///< Where the norm stands.
    std::optional<LayerNorm> norm;  ///< Absent for Norm::none.
    ProbeSite probe_site;           ///< Named after the sub-layer.
};

/// The connection that a layer of this shape has round its sub-layer of this name.
Residual residual_around(const Parameters& parameters, const std::string& sublayer,
                         const LayerShape& shape);

/// The norm that closes a stack. Only pre-norm layers need one, as they leave their sum unscaled.
std::optional<LayerNorm> closing_norm(const Parameters& parameters, const LayerShape& shape);

}  // namespace clearhead
