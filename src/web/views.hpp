/// @file
/// What a panel shows. Each view is one line of JSON on standard output, and takes the place of the
/// last one with its title. Numbers leave as text, so the page does no arithmetic.
#pragma once

#include <string>
#include <vector>

#include "clearhead/report/print.hpp"
#include "clearhead/report/svg.hpp"

namespace clearhead::web {

void show_text(const std::string& title, const std::string& text);   ///< Shown as it is.
void show_picture(const std::string& title, const Canvas& picture);  ///< As an image.
void show_page(const std::string& title, const std::string& html);   ///< In a frame of its own.

/// The first row is the header.
void show_table(const std::string& title, const std::vector<Labels>& table);

/// A table whose cells are shaded, most deeply at ±`limit`. A limit of 0 takes the largest entry.
void show_matrix(const std::string& title, const Matrix& m, const MatrixStyle& style,
                 Real limit = 0);

/// A table with a check box for each cell but the labels. A ticked one adds `flag` and the cell's
/// text to the next run's arguments.
void show_choices(const std::string& title, const std::string& flag,
                  const std::vector<Labels>& table);

}  // namespace clearhead::web
