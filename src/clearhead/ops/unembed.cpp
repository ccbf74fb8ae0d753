#include "clearhead/ops/unembed.hpp"

#include "clearhead/ops/packed_linear.hpp"
#include "clearhead/tensor/block.hpp"

namespace clearhead {

Tensor unembed(const Tensor& x, const Tensor& table) {
    if (runs_packed(table)) {
        return packed_linear(x, table, Tensor(zeros(1, table.rows()), TensorRole::constant));
    }
    return taped(product(x.value(), transposed(table.value())), unembed_backward, x, table);
}

void unembed_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Tensor& table) {
    add_product(tape.gradient(x), dy, table.value());
    if (tape.wants(table)) {
        add_product(tape.gradient(table), transposed(dy), x.value());
    }
}

}  // namespace clearhead
