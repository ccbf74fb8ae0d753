/// @file
/// Input that a translator will get wrong with no sign of it, because training held nothing like
/// it.
#pragma once

#include <string>
#include <string_view>

#include "clearhead/models/experience.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead {

/// The experience of a model that has also trained on this text, which gave these examples.
Experience widened(Experience experience, const Corpus& text, const Examples& examples);

/// The line's first character that the model is known never to have met, or nothing.
std::string unseen_character(const Experience& experience, std::string_view line);

}  // namespace clearhead
