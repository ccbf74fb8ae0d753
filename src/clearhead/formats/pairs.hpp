/// @file
/// A corpus in one table, as Tatoeba, spreadsheets and data sets give it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/table.hpp"
#include "clearhead/text/corpus.hpp"

namespace clearhead {

/// How a file of pairs is laid out. Whatever is left open is worked out from the file.
struct PairsLayout {
    std::vector<Size> columns = {};   ///< Of the source and the target, from 1.
    std::optional<bool> header = {};  ///< Whether a row names the columns.
    Quotes quotes = Quotes::detect;   ///< See Quotes.
    char separator = 0;               ///< See TableFormat.
};

/// The pairs in a file, and how they were found.
struct Pairs {
    Corpus corpus;        ///< An empty cell or row gives an empty line.
    std::string summary;  ///< One line to show the user: each choice made, and the first pair.
};

/// Finds the pairs in the lines of a table. They are in the only two columns that are used, or else
/// in the only two that hold neither ids nor an attribution. Any other layout, and any row that
/// departs from the rest, is an error that gives `name` and the line.
Pairs split_pairs(const Lines& lines, const std::string& name, const PairsLayout& layout = {});

/// The same for a file, in any form that read_lines() takes.
Pairs read_pairs(const Path& file, const PairsLayout& layout = {},
                 const std::string& encoding = "");

}  // namespace clearhead
