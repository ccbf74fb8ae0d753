/// @file
/// Texts and their labels, in a table or in JSON records.
#pragma once

#include "clearhead/formats/pairs.hpp"

namespace clearhead {

/// The texts are the corpus's source side, and the labels its target side. Unless the layout names
/// the two columns, a header's names decide, or else which column repeats a few values. A row that
/// lacks either is an error that gives `name` and its line.
Pairs split_labelled(const std::string& text, const std::string& name,
                     const PairsLayout& layout = {});

}  // namespace clearhead
