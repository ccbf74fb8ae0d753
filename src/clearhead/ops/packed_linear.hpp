/// @file
/// Products and look-ups with weights that are stored in fewer bits, and that do not learn.
#pragma once

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// Whether the weight is packed, and no tape that is recording wants its gradient.
bool runs_packed(const Tensor& weight);

/// y = x W + b, where W runs packed. If it is a table, this is x Wᵀ + b.
Tensor packed_linear(const Tensor& x, const Tensor& w, const Tensor& b);

/// dx = dy Wᵀ, and b's gradient is the sum of dy's rows.
void packed_linear_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Tensor& w,
                            const Tensor& b);

/// The tokens' rows of a table that runs packed.
Matrix packed_rows(const Tensor& table, const Ids& ids);

}  // namespace clearhead
