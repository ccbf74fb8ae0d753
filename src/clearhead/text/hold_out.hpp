/// @file
/// Setting some of a text aside, to check a language model on.
#pragma once

#include "clearhead/tensor/types.hpp"
#include "clearhead/text/corpus.hpp"

namespace clearhead {

/// Text to learn from, and to be checked on.
struct Documents {
    Corpus train;  ///< Gives the gradients.
    Corpus valid;  ///< Never does.
};

/// A corpus with these texts on its target side, and empty sources.
Corpus without_sources(Lines texts);

/// Holds out a twentieth of the text, in about twenty pieces that are spread evenly through it. A
/// text under 40 kB gives up to a tenth, and none gives over 50 kB.
Documents hold_out(const Lines& documents);

/// Which records to hold out: a tenth of the different texts of each class, or less if that would
/// be over `most` in all. Records with the same text fall on the same side, whatever their case and
/// spacing. The order of the records makes no difference.
std::vector<bool> held_out_records(const Lines& texts, const std::vector<Size>& classes, Size most);

}  // namespace clearhead
