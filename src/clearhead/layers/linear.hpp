/// @file
/// A learned projection.
#pragma once

#include "clearhead/layers/parameters.hpp"
#include "clearhead/layers/probe_site.hpp"

namespace clearhead {

/// Starting weights, [in, out], drawn evenly from ± gain · √(6 / (in + out)). A projection then
/// neither grows nor shrinks signals and gradients much (Glorot and Bengio, 2010).
Matrix xavier_uniform(Size in, Size out, Random& random, double gain = 1);

/// y = x W + b with its own W and b.
struct Linear {
    /// W starts as xavier_uniform() with the given gain, and b as zeros.
    Linear(const Parameters& parameters, Size in, Size out, double gain = 1);

    /// From [tokens, in] to [tokens, out].
    Tensor operator()(const Tensor& x) const;

    Tensor weight;  ///< [in, out]
    Tensor bias;    ///< [1, out]

    OptionalUpdate update;  ///< Empty, unless a LowRankAdapter has filled it.
    ProbeSite probe_site;   ///< Lets a program look at its input and output from outside.
};

}  // namespace clearhead
