/// @file
/// The config that builds a model again, for saving it.
#pragma once

#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// The model's config, with its head widths spelt out and with any Performer that has been plugged
/// in since. It is an error if no config gives some part that has been replaced.
ModelConfig description_of(const Transformer& model);
StackConfig description_of(const SingleStack& model);  ///< The same.

}  // namespace clearhead
