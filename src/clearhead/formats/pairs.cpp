#include "clearhead/formats/pairs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "clearhead/formats/headers.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using detail::is_label;
using detail::Side;
using detail::side_named;
using Rows = std::span<const TableRow>;

constexpr std::string_view choose_columns =
    "name the source's and the target's, as in --columns 1,2";

/// A number, however a spreadsheet has dressed it (20007, 20 007, 20,007.0 or 2.0007E+04), or one
/// ASCII word with a digit in it, such as s17 or 0042.jpg.
bool is_id(std::string_view cell) {
    const auto in_word = [](unsigned char c) { return c > ' ' && c < 128; };
    return cell.find_first_of("0123456789") != std::string_view::npos &&
           (std::ranges::all_of(cell, in_word) ||
            plain_spaces(cell).find_first_not_of("0123456789 ,.'Ee+") == std::string::npos);
}

/// Such as "CC-BY 2.0 (France) Attribution: tatoeba.org #1 (someone) & #2 (someone else)".
bool is_attribution(std::string_view cell) {
    constexpr std::array signs{"CC-BY", "CC BY", "CC0", "Attribution:", "tatoeba.org"};
    return std::ranges::any_of(
        signs, [&](const char* sign) { return cell.find(sign) != std::string_view::npos; });
}

bool is_sentence(std::string_view cell) {
    return !cell.empty() && !is_id(cell) && !is_attribution(cell);
}

/// What one column holds.
struct Column {
    Size index = 0;
    Size filled = 0;      // cells
    Size sentences = 0;   // of those
    Size first_line = 0;  // with a sentence
};

std::vector<Column> used_columns(Rows rows) {
    std::vector<Column> columns(column_limit);
    for (const TableRow& row : rows) {
        for (Size i = 0; i < row.cells.size(); ++i) {
            columns[i].index = i;
            columns[i].filled += row[i].empty() ? 0 : 1;
            if (is_sentence(row[i]) && columns[i].sentences++ == 0) {
                columns[i].first_line = row.line;
            }
        }
    }
    std::erase_if(columns, [](const Column& column) { return column.filled == 0; });
    return columns;
}

/// The part that each column plays, counted from 0.
struct Roles {
    Size source;
    Size target;
    std::vector<Size> others;  // which hold ids or attributions
};

Roles find_roles(Rows rows, const std::string& name) {
    const std::vector<Column> used = used_columns(rows);
    const auto holds_two = [](const TableRow& row) {
        return std::ranges::count_if(row.cells, [](const auto& c) { return !c.empty(); }) >= 2;
    };
    require(std::ranges::any_of(rows, holds_two),
            "{}, line {}: there is only one column; a pair is a sentence and its "
            "translation, with a tab, a comma or a semicolon between them",
            name, rows.front().line);
    std::vector<Column> texts;
    std::vector<Size> others;
    for (const Column& column : used) {
        if (2 * column.sentences > column.filled) {
            texts.push_back(column);
        } else {
            others.push_back(column.index);
        }
    }
    require(texts.size() >= 2, "{}, line {}: fewer than two of the {} columns hold sentences; {}",
            name, rows.front().line, used.size(), choose_columns);
    const auto rarest = std::ranges::min_element(texts.rbegin(), texts.rend(), {}, &Column::filled);
    require(texts.size() == 2,
            "{}, line {}: column {} holds text too; remove a stray tab, or if there are more than "
            "two columns, {}",
            name, rarest->first_line, rarest->index + 1, choose_columns);
    return {texts[0].index, texts[1].index, others};
}

/// Refuses a column of language codes or categories, which would pass for very short sentences.
void require_variety(const Corpus& corpus, const Roles& roles, const std::string& name) {
    const auto kinds = [](const Lines& lines) {
        return std::set<std::string_view>(lines.begin(), lines.end()).size();
    };
    const Size sources = kinds(corpus.source);
    const Size targets = kinds(corpus.target);
    require(std::max(sources, targets) < 8 * std::min(sources, targets),
            "{}: column {} repeats {} values, so it may not hold sentences; {}", name,
            (sources < targets ? roles.source : roles.target) + 1, std::min(sources, targets),
            choose_columns);
}

Roles given_roles(const std::vector<Size>& columns) {
    require(columns.size() == 2, "a pair has two columns, not {}", columns.size());
    const auto [low, high] = std::minmax(columns[0], columns[1]);
    require(low >= 1 && low < high && high <= column_limit,
            "the columns must be two different numbers from 1 to {}, not {},{}", column_limit,
            columns[0], columns[1]);
    return {columns[0] - 1, columns[1] - 1, {}};
}

bool has_text_elsewhere(const TableRow& row, const Roles& roles) {
    return std::ranges::any_of(roles.others, [&](Size i) { return is_sentence(row[i]); });
}

bool is_header(const TableRow& row, const Roles& roles) {
    const auto could_be_name = [&](Size i) { return row[i].empty() || is_sentence(row[i]); };
    return (has_text_elsewhere(row, roles) && std::ranges::all_of(roles.others, could_be_name)) ||
           (is_label(row[roles.source]) && is_label(row[roles.target]));
}

/// Whether the header says that the source is the second of the two columns.
bool is_reversed(const TableRow& header, const Roles& roles) {
    const Side first = side_named(header[roles.source]);
    const Side second = side_named(header[roles.target]);
    return first != second && (first == Side::target || second == Side::source);
}

/// Leaves out the empty rows before the first and after the last that holds anything.
Rows trimmed(Rows rows) {
    while (!rows.empty() && rows.front().cells.empty()) {
        rows = rows.subspan(1);
    }
    while (!rows.empty() && rows.back().cells.empty()) {
        rows = rows.first(rows.size() - 1);
    }
    return rows;
}

Rows::iterator first_whole_pair(Rows rows, const Roles& roles) {
    return std::ranges::find_if(rows, [&](const TableRow& row) {
        return !row[roles.source].empty() && !row[roles.target].empty();
    });
}

Corpus corpus_of(Rows rows, const Roles& roles, const std::string& name) {
    const Size needed = std::max(roles.source, roles.target) + 1;
    Corpus corpus;
    for (const TableRow& row : rows) {
        require(row.cells.empty() || row.width >= needed,
                "{}, line {}: there is no column {}; is a tab or a field missing?", name, row.line,
                needed);
        require(!has_text_elsewhere(row, roles),
                "{}, line {}: text where other lines have an id or an attribution; remove a stray "
                "tab, or to ignore those columns, {}",
                name, row.line, choose_columns);
        std::ranges::replace(corpus.source.emplace_back(row[roles.source]), '\n', ' ');
        std::ranges::replace(corpus.target.emplace_back(row[roles.target]), '\n', ' ');
        corpus.lines.push_back(row.line);
    }
    return corpus;
}

/// The start of a cell, fit to print.
std::string excerpt(std::string_view cell) {
    constexpr Size most_bytes = 60;
    Lines words;
    Size bytes = 0;
    for (const std::string& word : split_words(normalise(cell))) {
        if (bytes < most_bytes) {
            words.push_back(printable(word.substr(0, most_bytes)));
        }
        bytes += word.size() + 1;
    }
    return fmt::format("{}{}", fmt::join(words, " "), bytes > most_bytes + 1 ? "…" : "");
}

std::string_view quotes_note(Quotes quotes) {
    if (quotes == Quotes::detect) {
        return "";
    }
    return quotes == Quotes::cells ? ", quotation marks round cells removed"
                                   : ", quotation marks kept";
}

}  // namespace

Pairs split_pairs(const Lines& lines, const std::string& name, const PairsLayout& layout) {
    const Table table = split_table(join_lines(lines), name, {layout.quotes, layout.separator});
    const bool has_keys = table.separator == 0;
    Rows rows = trimmed(table.rows);
    require(!rows.empty(), "{} is empty", name);
    Roles roles = layout.columns.empty()
                      ? find_roles(rows.subspan(has_keys && rows.size() > 1 ? 1 : 0), name)
                      : given_roles(layout.columns);

    std::string header_note = "no header";
    const auto top = first_whole_pair(rows, roles);
    const bool reversed = top != rows.end() && layout.columns.empty() && is_reversed(*top, roles);
    if (top != rows.end() && (has_keys || layout.header.value_or(is_header(*top, roles)))) {
        header_note = has_keys ? "JSON records" : fmt::format("a header on line {}", top->line);
        if (reversed) {
            std::swap(roles.source, roles.target);
        }
        rows = trimmed(Rows(top + 1, rows.end()));  // a title above it goes too
    } else if (reversed && !layout.header) {
        fail(
            "{}, line {}: this may be a header that puts the target first; {}, and add --header "
            "yes or no",
            name, top->line, choose_columns);
    }
    Corpus corpus = corpus_of(rows, roles, name);
    const auto first = first_whole_pair(rows, roles);
    require(first != rows.end(), "{} has no pairs in columns {} and {}", name, roles.source + 1,
            roles.target + 1);
    if (layout.columns.empty()) {
        require_variety(corpus, roles, name);
    }
    return {std::move(corpus),
            fmt::format("{}: {} pairs from columns {} and {}, {}{}; the first is '{}' → '{}'", name,
                        rows.size(), roles.source + 1, roles.target + 1, header_note,
                        quotes_note(table.quotes), excerpt((*first)[roles.source]),
                        excerpt((*first)[roles.target]))};
}

Pairs read_pairs(const Path& file, const PairsLayout& layout, const std::string& encoding) {
    return split_pairs(read_lines(file, encoding), file.string(), layout);
}

}  // namespace clearhead
