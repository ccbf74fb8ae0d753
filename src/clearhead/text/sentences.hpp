/// @file
/// Finding where one sentence ends and the next begins, by punctuation and capitals.
#pragma once

#include <string_view>

#include "clearhead/text/lines.hpp"

namespace clearhead {

/// A line's sentences, normalised. A blank line has none. "Dr." and "3." end no sentence, unless a
/// word such as "The" follows.
Lines split_sentences(std::string_view line);

}  // namespace clearhead
