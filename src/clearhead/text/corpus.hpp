/// @file
/// Sentences and their translations.
#pragma once

#include "clearhead/text/lines.hpp"

namespace clearhead {

/// Parallel text: `target[i]` translates `source[i]`.
struct Corpus {
    Lines source;                         ///< What the encoder reads.
    Lines target;                         ///< What the decoder should write.
    std::vector<std::size_t> lines = {};  ///< Each pair's line in its file, if it is not i + 1.
};

/// The corpus with visible() applied to every line, which is how a translator reads it.
Corpus visible(Corpus corpus);

}  // namespace clearhead
