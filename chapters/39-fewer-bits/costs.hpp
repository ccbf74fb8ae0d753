/// @file
/// What rounding does to a model's weights and to its predictions.
#pragma once

#include "clearhead/models/any_model.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead::ch39 {

/// How far one model's predictions lie from another's.
struct Drift {
    /// Adds some rows of logits.
    void add(const Matrix& exact, const Matrix& rounded);

    double divergence = 0;  ///< The sum of KL(exact ‖ rounded).
    double agreements = 0;  ///< Rows with the same likeliest token.
    double count = 0;       ///< Rows.
};

/// The matrix after rounding, where each `span` weights of a column have one range. The span is a
/// multiple of 32.
Matrix rounded_in_spans(const Matrix& w, Size bits, Size span);

/// Rounds the shipped translator's layers in several ways.
void show_translator();

/// Runs a published language model on a text in each number of bits.
void show_language_model(const Path& folder, const Path& text, Size threads);

}  // namespace clearhead::ch39
