#include "clearhead/ops/parts.hpp"

#include <utility>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor cut_out(const Tensor& x, Range rows, Range columns) {
    Matrix y = Block(x.value()).take_rows(rows).take_columns(columns).copy();
    return taped(std::move(y), cut_out_backward, x, rows.first, columns.first);
}

void cut_out_backward(Tape& tape, const Matrix& dy, const Tensor& x, Size row, Size column) {
    add_at(tape.gradient(x), dy, row, column);
}

Tensor pasted_in(const Tensor& x, const Tensor& part, Size row, Size column) {
    Matrix y = x.value();
    paste(y, part.value(), row, column);
    return taped(std::move(y), pasted_in_backward, x, part, row, column);
}

void pasted_in_backward(Tape& tape, Matrix& dy, const Tensor& x, const Tensor& part, Size row,
                        Size column) {
    tape.add_gradient(
        part,
        Block(dy).take_rows({row, part.rows()}).take_columns({column, part.columns()}).copy());
    paste(dy, zeros(part.rows(), part.columns()), row, column);
    tape.add_gradient(x, std::move(dy));
}

Tensor reshaped(const Tensor& x, Size width) {
    require(width > 0 && x.size() % width == 0, "{} numbers make no rows of {}", x.size(), width);
    Matrix y = x.value();
    y.reshape({x.size() / width, width});
    return taped(std::move(y), [x](Tape& tape, Matrix& dy) {
        dy.reshape({x.rows(), x.columns()});
        tape.add_gradient(x, std::move(dy));
    });
}

}  // namespace clearhead
