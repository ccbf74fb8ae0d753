#include "clearhead/ops/pooling.hpp"

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor mean_rows(const Tensor& x, const Packing& ranges) {
    Matrix y = zeros(ranges.size(), x.columns());
    for (Size text = 0; text < ranges.size(); ++text) {
        const auto [first, n] = ranges[text];
        require(n > 0 && first + n <= x.rows(), "a mean needs some of the {} rows", x.rows());
        for (Size i = first; i < first + n; ++i) {
            xt::noalias(row(y, text)) += row(x.value(), i) / static_cast<Real>(n);
        }
    }
    return taped(std::move(y), mean_rows_backward, x, ranges);
}

void mean_rows_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Packing& ranges) {
    Matrix& dx = tape.gradient(x);
    for (Size text = 0; text < ranges.size(); ++text) {
        const auto [first, n] = ranges[text];
        for (Size i = first; i < first + n; ++i) {
            xt::noalias(row(dx, i)) += row(dy, text) / static_cast<Real>(n);
        }
    }
}

}  // namespace clearhead
