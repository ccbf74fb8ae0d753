/// @file
/// Which heads link "it" to the noun that is meant, and whether the model's answer uses that link.
#pragma once

#include "31-looking-inside/heads.hpp"

namespace clearhead::ch31 {

/// For as long as the result lives, these heads' outputs in one token's row are the donor's.
[[nodiscard]] std::list<Probe> patch(const Model& model, const Activations& donor,
                                     const Labels& heads, Size token);
/// Prints the heads that track the noun best, and what patching them does.
void show_pronoun(const TextModel& model);

}  // namespace clearhead::ch31
