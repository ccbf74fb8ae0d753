#include "web/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace clearhead::web {
namespace {

using nlohmann::json;

void show(const json& view) {
    fmt::print("{}\n", view.dump(-1, ' ', false, json::error_handler_t::replace));
}

Real largest_finite(const Matrix& m) {
    Real largest = 0;
    for (const Real value : m) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    return largest;
}

}  // namespace

void show_text(const std::string& title, const std::string& text) {
    show({{"title", title}, {"text", text}});
}

void show_picture(const std::string& title, const Canvas& picture) {
    show({{"title", title}, {"svg", picture.svg()}});
}

void show_page(const std::string& title, const std::string& html) {
    show({{"title", title}, {"html", html}});
}

void show_table(const std::string& title, const std::vector<Labels>& table) {
    show({{"title", title}, {"table", table}});
}

void show_matrix(const std::string& title, const Matrix& m, const MatrixStyle& style, Real limit) {
    limit = limit > 0 ? limit : largest_finite(m);
    std::vector<Labels> table{{""}};
    for (Size j = 0; j < columns(m); ++j) {
        table[0].push_back(style.columns.empty() ? std::to_string(j) : style.columns[j]);
    }
    std::vector<Labels> shades(rows(m));
    for (Size i = 0; i < rows(m); ++i) {
        table.push_back({style.rows[i]});
        for (const Real value : row(m, i)) {
            const bool is_shaded = std::isfinite(value) && limit > 0;
            table.back().push_back(format_number(value, style.decimals));
            shades[i].push_back(format_number(is_shaded ? value / limit : 0, 2));
        }
    }
    show({{"title", title}, {"table", table}, {"shades", shades}});
}

void show_choices(const std::string& title, const std::string& flag,
                  const std::vector<Labels>& table) {
    show({{"title", title}, {"table", table}, {"flag", flag}});
}

}  // namespace clearhead::web
