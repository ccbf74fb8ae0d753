#include "clearhead/formats/table.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "clearhead/formats/records.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

constexpr Size nowhere = std::string_view::npos;

/// Removes the first cell of `rest`, which ends in LF, and leaves the separator or LF after it.
std::string take_plain(std::string_view& rest, char separator) {
    const std::string_view cell = rest.substr(0, rest.find_first_of(std::string{separator, '\n'}));
    rest.remove_prefix(cell.size());
    return std::string(cell);
}

/// The same for a cell that starts with a quotation mark. Nothing, unless it ends with one too.
std::optional<std::string> take_quoted(std::string_view& rest, char separator) {
    std::string cell;
    for (Size first = 1, mark = 0; (mark = rest.find('"', first)) != nowhere; first = mark + 2) {
        cell += rest.substr(first, mark - first);
        const char next = rest[mark + 1];
        if (next == separator || next == '\n') {
            rest.remove_prefix(mark + 1);
            return cell;
        }
        if (next != '"') {
            break;
        }
        cell += '"';
    }
    return std::nullopt;
}

/// What a pass over a file saw. Each is the first line with such a cell, or 0.
struct Signs {
    Size opening = 0;   // it starts with a quotation mark
    Size broken = 0;    // and does not end as a spreadsheet would end it
    Size doubled = 0;   // it is wrapped and holds "", which only a spreadsheet writes
    Size merging = 0;   // it is wrapped round a separator and a line break, which may be two rows
    Size bare = 0;      // it is not wrapped but holds a mark, which a spreadsheet would wrap
    Size too_wide = 0;  // it stands beyond the last column that is allowed
};

/// One pass over a file.
struct Reading {
    Reading(std::string_view text, char separator, bool unwrap, Size most_rows = nowhere)
        : separator_(separator) {
        while (!text.empty() && rows.size() < most_rows) {
            TableRow& row = rows.emplace_back(TableRow{.line = line_});
            for (char after = separator; after == separator; text.remove_prefix(1)) {
                std::string cell = take_cell(text, unwrap);
                ++row.width;
                note(signs.too_wide, row.width > column_limit && !is_blank(cell));
                if (row.width <= column_limit && !is_blank(cell)) {
                    row.cells.resize(row.width);
                    row.cells.back() = std::move(cell);
                }
                after = text.front();
            }
            ++line_;
        }
    }

    std::vector<TableRow> rows;
    Signs signs;

  private:
    static bool is_blank(std::string_view cell) { return split_words(cell).empty(); }

    void note(Size& sign, bool seen) const { sign = sign == 0 && seen ? line_ : sign; }

    std::string take_cell(std::string_view& rest, bool unwrap) {
        if (separator_ != '\t' && unwrap && rest.starts_with(" \"")) {  // as in: "a", "b"
            rest.remove_prefix(1);
        }
        const bool opens = rest.front() == '"';
        note(signs.opening, opens);
        if (std::optional<std::string> cell =
                opens && unwrap ? take_quoted(rest, separator_) : std::nullopt) {
            const auto breaks = static_cast<Size>(std::ranges::count(*cell, '\n'));
            note(signs.doubled, cell->find('"') != nowhere);
            note(signs.merging, breaks > 0 && cell->find(separator_) != nowhere);
            line_ += breaks;
            return *cell;
        }
        std::string cell = take_plain(rest, separator_);
        note(opens ? signs.broken : signs.bare, cell.find('"') != nowhere);
        return cell;
    }

    char separator_;
    Size line_ = 1;
};

Quotes detect_quotes(const Signs& signs, const std::string& name) {
    constexpr std::string_view advice =
        "add --quotes cells if a spreadsheet saved the file, and otherwise --quotes text";
    if (signs.opening == 0) {
        return Quotes::detect;
    }
    if (const Size line = signs.broken > 0 ? signs.broken : signs.bare; line > 0) {
        require(signs.doubled == 0,
                "{}, line {}: quotation marks are part of the text, but on line {} they wrap a "
                "cell; {}",
                name, line, signs.doubled, advice);
        return Quotes::text;
    }
    require(signs.merging == 0, "{}, line {}: a quotation runs on into the next rows; {}", name,
            signs.merging, advice);
    return Quotes::cells;
}

/// How well a separator cuts the first rows into equal numbers of cells.
struct Fit {
    Fit(std::string_view text, char tried, Quotes quotes) : separator(tried) {
        const Reading sample(text, separator, quotes != Quotes::text, 1000);
        std::map<Size, Size> rows_of_width;
        Size rows = 0;
        for (const TableRow& row : sample.rows) {
            const bool is_title = rows_of_width.empty() && row.width == 1;
            if (!row.cells.empty() && !is_title) {
                ++rows_of_width[row.width];
                ++rows;
            }
        }
        for (const auto& [cells, count] : rows_of_width) {
            if (cells > 1 && count > share * static_cast<double>(rows)) {
                width = cells;
                share = static_cast<double>(count) / static_cast<double>(rows);
            }
        }
        const auto is_cut = [](const TableRow& row) { return row.width > 1; };
        const auto is_filled = [](const TableRow& row) { return !row.cells.empty(); };
        cuts_most = 2 * std::ranges::count_if(sample.rows, is_cut) >=
                    std::ranges::count_if(sample.rows, is_filled);
        breaks_quotes = quotes != Quotes::text && sample.signs.broken > 0;
    }

    char separator;
    Size width = 0;    // the commonest, if that is above 1
    double share = 0;  // of the rows that have it
    bool cuts_most = false;
    bool breaks_quotes = false;
};

/// Sentences seldom hold tabs, but they do hold commas, so those must give rows of one width.
char detect_separator(std::string_view text, const std::string& name, Quotes quotes) {
    if (Fit(text, '\t', quotes).cuts_most) {
        return '\t';
    }
    const Fit commas(text, ',', quotes);
    const Fit semicolons(text, ';', quotes);
    const auto merit = [](const Fit& fit) {
        return std::tuple(fit.cuts_most && fit.share > 0, !fit.breaks_quotes, fit.share);
    };
    const Fit& best = merit(commas) > merit(semicolons) ? commas : semicolons;
    if (!std::get<0>(merit(best))) {
        return '\t';
    }
    require(
        merit(commas) != merit(semicolons),
        "{}: its cells could end at commas or at semicolons; add --separator comma or semicolon",
        name);
    return best.separator;
}

/// A comma that should have been wrapped in quotation marks would cut a sentence in two.
void require_one_width(const std::vector<TableRow>& rows, const Fit& fit, const std::string& name) {
    bool below_title = false;
    for (const TableRow& row : rows) {
        below_title = below_title || row.width > 1;
        require(
            row.cells.empty() || !below_title || row.width == fit.width,
            "{}, line {}: it has {} cells, and most rows have {}; wrap a cell that holds '{}' in "
            "quotation marks",
            name, row.line, row.width, fit.width, fit.separator);
    }
}

}  // namespace

std::string_view TableRow::operator[](Size column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
}

Table split_table(std::string text, const std::string& name, TableFormat format) {
    if (format.separator == 0 && holds_records(text)) {
        return split_records(text, name);
    }
    text += text.ends_with('\n') ? "" : "\n";
    if (text.starts_with("sep=") && text.find('\n') == 5) {  // Excel's way of naming it
        format.separator = text[4];
        text.erase(0, 5);
    }
    const char separator =
        format.separator != 0 ? format.separator : detect_separator(text, name, format.quotes);
    Quotes quotes = format.quotes;
    Reading reading(text, separator, quotes != Quotes::text);
    if (quotes == Quotes::detect && separator == '\t') {  // only with tabs is there a doubt
        quotes = detect_quotes(reading.signs, name);
        if (quotes == Quotes::text) {
            reading = Reading(text, separator, false);
        }
    }
    require(quotes == Quotes::text || reading.signs.broken == 0,
            "{}, line {}: a cell starts with a quotation mark and does not end with one", name,
            reading.signs.broken);
    require(reading.signs.too_wide == 0, "{}, line {}: over the limit of {} columns", name,
            reading.signs.too_wide, column_limit);
    if (separator != '\t') {
        require_one_width(reading.rows, Fit(text, separator, quotes), name);
    }
    return {std::move(reading.rows), quotes, separator};
}

}  // namespace clearhead
