/// @file
/// Searching the book by meaning.
#pragma once

#include "clearhead/platform/files.hpp"
#include "clearhead/tensor/matrix.hpp"
#include "clearhead/text/lines.hpp"

namespace clearhead::ch35 {

/// [queries, passages]: the cosine of the angle between each two vectors.
Matrix cosines(Matrix queries, Matrix passages);

/// The paragraphs of a Markdown page that are prose, each as one line.
Lines paragraphs_of(const Lines& page);

/// Prints, for each question, the paragraphs of the earlier chapters whose vectors are nearest.
void search_book(const Path& folder, const Lines& questions, Size threads);

}  // namespace clearhead::ch35
