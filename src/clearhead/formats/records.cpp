#include "clearhead/formats/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using nlohmann::json;

std::string_view without_space(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Is told of each part of the JSON in turn. That keeps the keys in order, and builds no tree.
class RecordReader : public json::json_sax_t {
  public:
    explicit RecordReader(const std::string& name) : name_(name) {}

    /// Reads the record on a line, or for the line 0, a list of records.
    void read(std::string_view text, Size line) {
        line_ = line;
        outer_ = line == 0 ? "[" : "";
        json::sax_parse(text.begin(), text.end(), this);
    }

    bool start_object(Size /*size*/) override {
        if (open_ == outer_) {
            table.rows.push_back({.line = line_ == 0 ? table.rows.size() : line_});
        }
        open_ += '{';
        return true;
    }
    bool start_array(Size /*size*/) override {
        require_inside_record(open_.empty() && line_ == 0);
        open_ += '[';
        return true;
    }
    bool end_object() override { return end_array(); }
    bool end_array() override {
        open_.pop_back();
        return true;
    }
    bool key(std::string& key) override {
        if (open_ == outer_ + "{") {
            column_ = outer_key_ = key;
        } else if (open_ == outer_ + "{{") {
            column_ = outer_key_ + " " + key;
        }
        return true;
    }

    bool string(std::string& text) override { return cell(std::move(text)); }
    bool null() override { return cell(""); }
    bool boolean(bool value) override { return cell(value ? "true" : "false"); }
    bool number_integer(json::number_integer_t value) override {
        return cell(std::to_string(value));
    }
    bool number_unsigned(json::number_unsigned_t value) override {
        return cell(std::to_string(value));
    }
    bool number_float(double /*value*/, const std::string& text) override { return cell(text); }
    bool binary(json::binary_t& /*bytes*/) override { return cell(""); }

    bool parse_error(Size /*place*/, const std::string& /*token*/,
                     const json::exception& error) override {
        require(line_ != 0, "{} is not valid JSON: {:.200}", name_, error.what());
        fail("{}, line {}: not valid JSON; each line should hold one whole record", name_, line_);
    }

    Table table{.rows = {TableRow{}}, .separator = 0};

  private:
    void require_inside_record(bool exempt) const {
        require(exempt || open_.size() > outer_.size(),
                "{}, line {}: a record must be a JSON object", name_,
                line_ == 0 ? table.rows.size() : line_);
    }

    bool cell(std::string text) {
        require_inside_record(false);
        if (open_ != outer_ + "{" && open_ != outer_ + "{{") {
            return true;
        }
        Lines& keys = table.rows.front().cells;
        const auto column = static_cast<Size>(std::ranges::find(keys, column_) - keys.begin());
        TableRow& row = table.rows.back();
        require(column < column_limit, "{}, line {}: over the limit of {} columns", name_, row.line,
                column_limit);
        if (column == keys.size()) {
            keys.push_back(column_);
        }
        if (!without_space(text).empty()) {
            row.cells.resize(std::max(row.cells.size(), column + 1));
            row.cells[column] = std::move(text);
        }
        row.width = std::max(row.width, column + 1);
        return true;
    }

    const std::string& name_;
    Size line_ = 0;
    std::string outer_;  // the brackets round a record,
    std::string open_;   // and all that are open now
    std::string outer_key_;
    std::string column_;
};

}  // namespace

bool holds_records(std::string_view text) {
    text = without_space(text);
    text = without_space(text.substr(text.starts_with('[') ? 1 : 0));
    return text.starts_with('{') && without_space(text.substr(1)).starts_with('"');
}

Table split_records(std::string_view text, const std::string& name) {
    RecordReader reader(name);
    if (without_space(text).starts_with('[')) {
        reader.read(text, 0);
    } else {
        for (Size line = 1; !text.empty(); ++line) {
            const std::string_view record = text.substr(0, text.find('\n'));
            if (!without_space(record).empty()) {
                reader.read(record, line);
            }
            text.remove_prefix(std::min(record.size() + 1, text.size()));
        }
    }
    TableRow& keys = reader.table.rows.front();
    keys.width = keys.cells.size();
    return std::move(reader.table);
}

}  // namespace clearhead
