#include "clearhead/ops/packed_linear.hpp"

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/packed_matrix.hpp"

namespace clearhead {

bool runs_packed(const Tensor& weight) {
    const Tape* tape = Tape::recording();
    return weight.packed() != nullptr && (tape == nullptr || !tape->wants(weight));
}

Tensor packed_linear(const Tensor& x, const Tensor& w, const Tensor& b) {
    Matrix y = repeat_row(b.value(), x.rows());
    w.packed()->add_product_to(y, x.value());
    return taped(std::move(y), packed_linear_backward, x, w, b);
}

void packed_linear_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Tensor& w,
                            const Tensor& b) {
    w.packed()->add_transposed_product_to(tape.gradient(x), dy);
    if (tape.wants(b)) {
        tape.add_gradient(b, product(filled(1, rows(dy), 1), dy));
    }
}

Matrix packed_rows(const Tensor& table, const Ids& ids) {
    Matrix picked = unfilled(ids.size(), table.columns());
    for (Size i = 0; i < ids.size(); ++i) {
        require(ids[i] < table.rows(), "token {} is not in a vocabulary of {}", ids[i],
                table.rows());
        std::ranges::copy(table.packed()->unpacked({ids[i], 1}).storage(), row(picked, i).data());
    }
    return picked;
}

}  // namespace clearhead
