#include "clearhead/formats/labelled.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using LabelledRows = std::span<const TableRow>;

constexpr Size most_labels = 1000;
constexpr const char* name_both = "name the text's column and the label's, as in --columns 2,1";

std::string tidied(std::string_view cell) {
    return normalise(visible(cell));
}

/// The column whose heading is the first of these names to occur.
std::optional<Size> column_headed(const TableRow& header, const std::string& names) {
    for (const std::string& name : split_words(names)) {
        for (Size i = 0; i < header.cells.size(); ++i) {
            if (lowercase(tidied(header[i])) == name) {
                return i;
            }
        }
    }
    return std::nullopt;
}

std::optional<Size> label_heading(const TableRow& header) {
    return column_headed(header, "label labels class category sentiment intent topic target");
}

std::optional<Size> text_heading(const TableRow& header) {
    return column_headed(header, "text sentence message review comment content tweet sms body");
}

/// The rows from the header on, where a spreadsheet has a title above it.
LabelledRows without_title(LabelledRows rows) {
    Size first = 0;
    while (first < rows.size() && rows[first].cells.size() == 1) {
        ++first;
    }
    const bool is_header =
        first < rows.size() && text_heading(rows[first]) && label_heading(rows[first]);
    return is_header ? rows.subspan(first) : rows;
}

/// What two spellings of one label have in common.
std::string bare(const std::string& label) {
    const std::string plain = lowercase(plain_widths(label));
    return plain.substr(0, plain.find_last_not_of(". ") + 1);
}

/// What a column holds.
struct Variety {
    Variety(LabelledRows rows, Size column) {
        std::set<std::string_view> values;
        for (const TableRow& row : rows) {
            values.insert(row[column]);
            filled += row[column].empty() ? 0 : 1;
            phrases += row[column].find(' ') == std::string_view::npos ? 0 : 1;
        }
        kinds = values.size();
    }

    Size kinds = 0;    // different values
    Size filled = 0;   // cells
    Size phrases = 0;  // cells of several words
};

/// The one column that fits, among those that most rows fill.
Size only_column(LabelledRows rows, const std::function<bool(Size, const Variety&)>& fits,
                 const std::string& name, const char* what) {
    const Size width = std::ranges::max(rows, {}, &TableRow::width).width;
    std::vector<Size> found;
    for (Size i = 0; i < std::min(width, column_limit); ++i) {
        if (const Variety variety(rows, i); 2 * variety.filled > rows.size() && fits(i, variety)) {
            found.push_back(i);
        }
    }
    require(found.size() == 1, "{}: {} could hold the {}; {}", name,
            found.empty() ? "no column" : "more than one column", what, name_both);
    return found[0];
}

/// The text's column and the label's, counted from 0.
std::pair<Size, Size> find_columns(LabelledRows rows, const std::string& name) {
    std::optional<Size> text = text_heading(rows[0]);
    std::optional<Size> label = label_heading(rows[0]);
    const LabelledRows body = rows.subspan(1);
    const Size most_kinds = std::max<Size>(std::min(most_labels, body.size() * 2 / 3), 2);
    if (!label) {
        Size fewest = most_kinds;  // texts may repeat too, but far less than labels do
        for (Size i = 0; i < rows[0].cells.size(); ++i) {
            const Size kinds = Variety(body, i).kinds;
            fewest = kinds > 1 ? std::min(fewest, kinds) : fewest;
        }
        const auto repeats = [&](Size i, const Variety& v) {
            const bool is_text = 2 * v.phrases > v.filled && v.kinds > 2 * fewest;
            return i != text && v.kinds > 1 && v.kinds <= most_kinds && !is_text;
        };
        label = only_column(body, repeats, name, "labels");
    }
    if (!text || text == label) {
        const bool has_two = rows[0].cells.size() == 2;
        const auto is_prose = [&](Size i, const Variety& v) {
            return i != label && (has_two || 2 * v.phrases > v.filled);
        };
        text = only_column(body, is_prose, name, "texts");
    }
    return {*text, *label};
}

/// A header has a word or two above the texts, and above the labels one that is no label.
bool heads_columns(LabelledRows rows, Size text, Size label) {
    const auto same_label = [&](const TableRow& row) { return row[label] == rows[0][label]; };
    return (label_heading(rows[0]) == label && text_heading(rows[0]) == text) ||
           (std::ranges::count_if(rows, same_label) == 1 && split_words(rows[0][text]).size() <= 2);
}

Corpus labelled_corpus(LabelledRows rows, Size text, Size label, Size width,
                       const std::string& name) {
    Corpus corpus;
    std::map<std::string, std::string> spellings;
    for (const TableRow& row : rows) {
        const std::string& own = corpus.target.emplace_back(tidied(row[label]));
        require(!own.empty() && !row[text].empty(), "{}, line {}: the {} is missing", name,
                row.line, own.empty() ? "label" : "text");
        require(
            row.cells.size() <= width,
            "{}, line {}: there are more cells than in the first row; remove a stray separator, "
            "or to ignore the rest, {}",
            name, row.line, name_both);
        const std::string& first = spellings.try_emplace(bare(own), own).first->second;
        require(first == own,
                "{}, line {}: the label '{:.40}' was '{:.40}' before; choose one spelling", name,
                row.line, own, first);
        require(spellings.size() <= most_labels, "{}, line {}: over the limit of {} labels", name,
                row.line, most_labels);
        corpus.source.emplace_back(row[text]);
        corpus.lines.push_back(row.line);
    }
    return corpus;
}

}  // namespace

Pairs split_labelled(const std::string& text, const std::string& name, const PairsLayout& layout) {
    Table table = split_table(text, name, {layout.quotes, layout.separator});
    std::erase_if(table.rows, [](const TableRow& row) { return row.cells.empty(); });
    const LabelledRows rows = without_title(table.rows);
    require(rows.size() >= 2, "{} needs at least two rows, each with a text and a label", name);
    const std::vector<Size>& given = layout.columns;
    require(given.empty() || (given.size() == 2 && given[0] != given[1]), "{}", name_both);
    const auto [texts, labels] =
        given.empty() ? find_columns(rows, name) : std::pair(given[0] - 1, given[1] - 1);
    const bool is_json = table.separator == 0;
    const bool has_header = is_json || layout.header.value_or(heads_columns(rows, texts, labels));
    Corpus corpus = labelled_corpus(rows.subspan(has_header ? 1 : 0), texts, labels,
                                    given.empty() ? rows[0].width : column_limit, name);
    const auto column = [&](Size i) {
        return has_header ? fmt::format("'{:.40}'", rows[0][i]) : fmt::format("column {}", i + 1);
    };
    const std::string summary = fmt::format("{}: {} texts from {}, with labels from {}", name,
                                            corpus.source.size(), column(texts), column(labels));
    return {std::move(corpus), summary};
}

}  // namespace clearhead
