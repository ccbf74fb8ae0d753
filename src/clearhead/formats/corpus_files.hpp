/// @file
/// Sentences and their translations, from two files.
#pragma once

#include <string>

#include "clearhead/formats/text_files.hpp"
#include "clearhead/text/corpus.hpp"

namespace clearhead {

/// The part of a data set to learn from, to choose settings with, or to report a score on.
enum class Split { train, valid, test };

/// Reads two files, which must have the same number of lines.
Corpus read_corpus(const Path& source, const Path& target, const std::string& encoding = "");

/// Reads one split for a `pair` such as "de-en" from `folder`, or else from `folder/raw`. Files
/// have Multi30k's names: `train`, `val` and `test_2016_flickr` (or `test`), followed by `.de`,
/// `.de.gz` or `.lc.norm.tok.de`.
Corpus read_split(const Path& folder, const std::string& pair, Split split,
                  const std::string& encoding = "");

/// The synthetic captions that ship with Clearhead, as "de-en" or "en-de".
Corpus built_in_corpus(const std::string& pair, Split split);

}  // namespace clearhead
