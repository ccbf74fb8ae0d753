/// @file
/// Keeping some of a model's weights as they are while the rest learn.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// The names in a list such as "embedding, decoder.0".
std::vector<std::string> split_names(std::string_view list);

/// Whether `part` stands between dots in a weight's name. The parts of
/// "decoder.1.feed_forward.expand.bias" include "decoder", "decoder.1" and "feed_forward".
bool belongs_to(const std::string& weight, const std::string& part);

/// The weights that are left to learn, for TrainingHooks::learning. `frozen` is a list of parts,
/// and may be empty. It is an error if a part matches no weight, or if nothing is left.
Parameters without(const Parameters& parameters, std::string_view frozen);

/// Those of a model's weights that are not `learning`.
std::vector<Parameter> frozen_weights(const Parameters& all, const Parameters& learning);

}  // namespace clearhead
