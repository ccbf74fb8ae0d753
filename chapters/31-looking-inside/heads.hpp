/// @file
/// Naming a model's heads, and knocking them out.
#pragma once

#include <list>

#include "31-looking-inside/passage.hpp"
#include "clearhead/layers/probe.hpp"

namespace clearhead::ch31 {

/// Every head, layer by layer, such as "stack.5.self_attention.head.1".
Labels head_names(const Model& model);
/// A name for a table: "5.1" in a single stack, and otherwise such as "decoder.5.cross.1".
std::string short_name(std::string name);
/// For as long as the result lives, these heads' outputs are 0.
[[nodiscard]] std::list<Probe> knock_out(const Model& model, const Labels& heads);

}  // namespace clearhead::ch31
