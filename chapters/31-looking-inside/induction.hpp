/// @file
/// Finding the heads with which a language model copies, and testing that it needs them.
#pragma once

#include "31-looking-inside/heads.hpp"

namespace clearhead::ch31 {

/// The mean weight that a repeated token gives to the token which followed it the first time.
Real induction_score(const Matrix& weights);
/// The mean loss in copy 0 or 1 of the texts, but for its first token, which nothing foretells.
Real loss_in_copy(const Matrix& losses, const Packing& texts, Size copy);
/// Prints the heads with the highest scores, and the loss without them.
void show_induction(const TextModel& model);

}  // namespace clearhead::ch31
