#include "clearhead/tensor/tensor.hpp"

#include <atomic>
#include <mutex>
#include <utility>

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/packed_matrix.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {
namespace {

std::atomic<std::uint64_t> tensors_made = 0;

}  // namespace

struct Tensor::Packed {
    explicit Packed(PackedMatrix numbers) : matrix(std::move(numbers)) {}

    PackedMatrix matrix;
    std::once_flag unpacking;  // several threads may ask for the numbers together
};

Tensor::Tensor(Matrix value, TensorRole role)
    : store_(std::make_shared<Store>(Store{std::move(value)})), id_(tensors_made++), role_(role) {
    const bool computed = std::exchange(numbers_were_read, false) && role == TensorRole::activation;
    if (Tape* tape = Tape::recording(); tape != nullptr && computed) {
        tape->computed_.push_back(id());
    }
}

void Tensor::assign(const Matrix& value) {
    require_shape(value, rows(), columns(), "the new value of a tensor");
    store_->matrix = value;
    store_->packed.reset();
}

Matrix& Tensor::mutable_value() {
    if (store_->packed) {
        unpacked();
        store_->packed.reset();
    }
    return store_->matrix;
}

Matrix Tensor::release() && {
    numbers_were_read = true;
    if (store_.use_count() > 1 || store_->packed) {
        return numbers();
    }
    return std::move(store_->matrix);
}

Matrix Tensor::numbers() const {
    if (!store_->packed) {
        return store_->matrix;
    }
    if (role_ != TensorRole::table) {
        return packed()->unpacked({0, columns()});
    }
    Matrix all = unfilled(rows(), columns());
    for (Size first = 0; first < rows(); first += detail::panel_width) {
        const Range tokens{first, std::min(detail::panel_width, rows() - first)};
        paste(all, transposed(packed()->unpacked(tokens)).copy(), first, 0);
    }
    return all;
}

void Tensor::copy_from(const Tensor& other) {
    if (other.packed() != nullptr) {
        pack(*other.packed());
    } else {
        assign(other.value());
    }
}

void Tensor::add_product(const Matrix& a, const Matrix& b) {
    if (!store_->packed) {
        clearhead::add_product(store_->matrix, a, b);
        return;
    }
    require_shape(a, rows(), clearhead::rows(b), "the first factor");
    require_shape(b, clearhead::rows(b), columns(), "the second factor");
    PackedMatrix sum = *packed();
    sum.corrections.push_back(
        role_ == TensorRole::table
            ? PackedMatrix::Correction{transposed(b).copy(), transposed(a).copy()}
            : PackedMatrix::Correction{a, b});
    pack(std::move(sum));
}

void Tensor::pack(PackedMatrix numbers) {
    const bool is_table = role_ == TensorRole::table;
    require(numbers.inputs() == (is_table ? columns() : rows()) &&
                numbers.outputs() == (is_table ? rows() : columns()),
            "{} inputs and {} outputs do not make a {}x{} weight", numbers.inputs(),
            numbers.outputs(), rows(), columns());
    *store_ = {zeros(0, 0), std::make_shared<Packed>(std::move(numbers))};
}

const PackedMatrix* Tensor::packed() const {
    return store_->packed ? &store_->packed->matrix : nullptr;
}

const Matrix& Tensor::unpacked() const {
    std::call_once(store_->packed->unpacking, [&] { store_->matrix = numbers(); });
    return store_->matrix;
}

std::array<Size, 2> Tensor::packed_shape() const {
    const PackedMatrix& m = *packed();
    return role_ == TensorRole::table ? std::array{m.outputs(), m.inputs()}
                                      : std::array{m.inputs(), m.outputs()};
}

}  // namespace clearhead
