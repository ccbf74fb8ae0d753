/// @file
/// What a larger model is worth, with more text and without.
#pragma once

#include <string>
#include <vector>

#include "clearhead/runs/run.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/windows.hpp"
#include "common/tables.hpp"

namespace clearhead::ch29 {

/// The path of each chapter's page.
std::vector<std::string> book_pages();

/// A model's bits per byte on the held-out text.
double held_out_bits(const TextModel& model, const Documents& text, Size threads);

/// One model of the experiment.
struct Outcome {
    Size share;       ///< It learned from one window in so many.
    Size width;       ///< Its d_model.
    Size parameters;  ///< To learn.
    double bits;      ///< Per held-out byte.
};

/// Trains models of four widths on three amounts of the text, for four epochs each. The recipe
/// gives everything else, and its steps bound the largest amount.
std::vector<Outcome> scaling(const Documents& text, Recipe recipe);

example::Table scaling_table(const std::vector<Outcome>& outcomes);  ///< A row for each width.
std::string scaling_svg(const std::vector<Outcome>& outcomes);       ///< A curve for each amount.

}  // namespace clearhead::ch29
