/// @file
/// A weight matrix that takes fewer than 32 bits for each number.
#pragma once

#include <memory>
#include <vector>

#include "clearhead/platform/packed_product.hpp"
#include "clearhead/tensor/block.hpp"

namespace clearhead {

/// [inputs, outputs], in BF16 or in blocks of 8 or 4 bits. Copies share their bytes.
class PackedMatrix {
  public:
    /// A change A B that is kept in single precision, since rounding would lose most of it.
    struct Correction {
        Matrix a;  ///< [inputs, rank]
        Matrix b;  ///< [rank, outputs]
    };

    /// One whose bytes are yet to be written. `bits` is 16, 8 or 4.
    PackedMatrix(Size inputs, Size outputs, Size bits);

    /// Rounds the weights of the outputs from `first` on, which must be a multiple of 16. Each row
    /// of `weights` has those of one output. Only the last outputs may fill less than 16.
    void set_outputs(Size first, const Matrix& weights);

    Size inputs() const { return inputs_; }    ///< Its rows.
    Size outputs() const { return outputs_; }  ///< Its columns.
    Size bits() const { return bits_; }  ///< For each weight, not counting the blocks' scales.

    /// How many bytes the tiles of such a matrix take.
    static std::uint64_t bytes_for(Size inputs, Size outputs, Size bits);

    Size size_in_bytes() const { return bytes_for(inputs_, outputs_, bits_); }  ///< Of its tiles.
    std::uint8_t* bytes() const { return bytes_.get(); }                        ///< Those tiles.

    /// The numbers of these outputs, [inputs, outputs.count].
    Matrix unpacked(Range outputs) const;

    /// The same matrix in other bits, with the same corrections.
    PackedMatrix rounded(Size bits) const;

    /// y += x W
    void add_product_to(Matrix& y, const Matrix& x) const;

    /// dx += dy Wᵀ
    void add_transposed_product_to(Matrix& dx, const Matrix& dy) const;

    std::vector<Correction> corrections;  ///< These are added to what the tiles hold.

  private:
    detail::PackedFactor factor() const { return {bytes(), bits_, inputs_, outputs_}; }
    Matrix tiles_of(Range outputs) const;

    Size inputs_;
    Size outputs_;
    Size bits_;
    std::shared_ptr<std::uint8_t> bytes_;
};

/// Rounds a whole matrix, [inputs, outputs].
PackedMatrix packed(Block weights, Size bits);

}  // namespace clearhead
