/// @file
/// A table as rows of cells: text with tabs, commas or semicolons between them, or JSON records.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clearhead/tensor/types.hpp"
#include "clearhead/text/lines.hpp"

namespace clearhead {

/// What a quotation mark at the start of a cell means.
enum class Quotes {
    detect,  ///< `cells` if the whole file keeps to a spreadsheet's rules, and otherwise `text`
    cells,   ///< it wraps the cell, which may hold separators, line breaks and "" for one mark
    text,    ///< it belongs to the sentence, as in Tatoeba's files
};

/// The most columns that may hold anything.
constexpr Size column_limit = 100;

/// How a table is written. Whatever is left open is worked out from the file.
struct TableFormat {
    Quotes quotes = Quotes::detect;  ///< See Quotes.
    char separator = 0;              ///< A tab, a comma or a semicolon; 0 to find out.
};

/// One row of a table.
struct TableRow {
    /// The cell in this column, counted from 0. One of only white space is empty.
    std::string_view operator[](Size column) const;

    Size line = 0;     ///< Where it starts, from 1.
    Size width = 0;    ///< How many cells it has, empty ones included.
    Lines cells = {};  ///< Up to the last that is not empty.
};

/// A whole file.
struct Table {
    std::vector<TableRow> rows;      ///< In the file's order, empty ones included.
    Quotes quotes = Quotes::detect;  ///< As they were read; `detect` if no cell starts with one.
    char separator = '\t';           ///< As it was read; 0 for JSON, whose first row has the keys.
};

/// Cuts a text into cells. If its separators or quotation marks could mean two things, that is an
/// error, in which the text is called `name`.
Table split_table(std::string text, const std::string& name, TableFormat format = {});

}  // namespace clearhead
