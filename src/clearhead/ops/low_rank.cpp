#include "clearhead/ops/low_rank.hpp"

#include <utility>

#include "clearhead/tensor/block.hpp"

namespace clearhead {

Tensor add_low_rank(const Tensor& y, const Tensor& x, const Tensor& a, const Tensor& b) {
    Matrix h = product(x.value(), a.value());  // [tokens, rank]
    Matrix sum = y.value();
    add_product(sum, h, b.value());  // [tokens, out]
    return taped(std::move(sum), add_low_rank_backward, y, x, a, b, std::move(h));
}

void add_low_rank_backward(Tape& tape, Matrix& dy, const Tensor& y, const Tensor& x,
                           const Tensor& a, const Tensor& b, const Matrix& h) {
    const Matrix dh = product(dy, transposed(b.value()));
    add_product(tape.gradient(b), transposed(h), dy);
    add_product(tape.gradient(a), transposed(x.value()), dh);
    add_product(tape.gradient(x), dh, transposed(a.value()));
    tape.add_gradient(y, std::move(dy));
}

}  // namespace clearhead
