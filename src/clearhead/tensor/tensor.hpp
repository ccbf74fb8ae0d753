/// @file
/// The value that flows between layers.
#pragma once

#include <cstdint>
#include <memory>

#include "clearhead/tensor/matrix.hpp"

namespace clearhead {

/// What a tensor is for. The last four are the kinds of weight, which an optimiser may treat apart.
enum class TensorRole : std::uint8_t {
    activation,  ///< an input, or the result of an operation
    constant,    ///< needs no gradient
    matrix,      ///< multiplies activations
    table,       ///< has its rows or entries looked up
    bias,        ///< is added
    gain,        ///< scales each feature
};

class PackedMatrix;

/// A matrix with an identity, so that a Tape can keep a gradient for it. Copies are cheap and share
/// their numbers, which is also how two layers come to share one weight.
class Tensor {
  public:
    explicit Tensor(Matrix value, TensorRole role = TensorRole::activation);

    /// The numbers. A packed weight makes them when it is first asked, and then holds both forms.
    const Matrix& value() const {
        numbers_were_read = true;
        return store_->packed ? unpacked() : store_->matrix;
    }

    TensorRole role() const { return role_; }         ///< What it is for.
    Size rows() const { return shape()[0]; }          ///< How many rows: usually tokens.
    Size columns() const { return shape()[1]; }       ///< How many columns: usually features.
    Size size() const { return rows() * columns(); }  ///< How many numbers.
    std::uint64_t id() const { return id_; }          ///< The same for all copies, and no other.

    /// Replaces the numbers, in every copy, with others of the same shape.
    void assign(const Matrix& value);
    /// The numbers, for an optimiser to change in place. A packed weight is so no longer.
    Matrix& mutable_value();
    /// The numbers of a tensor that is no longer needed, moved out unless a copy still shares them.
    Matrix release() &&;

    /// A copy of the numbers, which leaves a packed weight as small as it was.
    Matrix numbers() const;

    /// Takes another's numbers, which stay packed if they are.
    void copy_from(const Tensor& other);

    /// Adds a b to the numbers, which stay packed if they are.
    void add_product(const Matrix& a, const Matrix& b);

    /// Replaces the numbers with some in fewer bits. For a table, those are its transpose.
    void pack(PackedMatrix numbers);

    /// What pack() was given, or null.
    const PackedMatrix* packed() const;

  private:
    friend class Tape;

    struct Packed;

    struct Store {
        Matrix matrix;
        std::shared_ptr<Packed> packed = {};
    };

    const Matrix& unpacked() const;
    std::array<Size, 2> packed_shape() const;
    std::array<Size, 2> shape() const {
        return store_->packed ? packed_shape() : store_->matrix.shape();
    }
    // Since this thread last made a tensor. If so, the next is the result of an operation, and the
    // tape can tell when such a result has no way back.
    static inline thread_local bool numbers_were_read = false;

    std::shared_ptr<Store> store_;
    std::uint64_t id_ : 56;  // one word for both, since every rule on a tape keeps some tensors
    TensorRole role_ : 8;
};

}  // namespace clearhead
