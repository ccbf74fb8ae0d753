#include "clearhead/tensor/packed_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include "clearhead/platform/products.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/rounding.hpp"

namespace clearhead {
namespace {

using detail::PackedTile;
using detail::panel_width;

static_assert(block_size == detail::tile_depth);

constexpr Size outputs_at_once = 256;  // so that few numbers are ever held in single precision
constexpr std::align_val_t cache_line{64};

Size whole_parts(Size total, Size each) {
    return (total + each - 1) / each;
}

std::uint16_t bf16_bits(float x) {
    return std::bit_cast<std::uint32_t>(x) >> 16U;
}

/// Writes one output's block into its column of a tile.
template <Size Bits>
void store_block(const WeightBlock& w, PackedTile<Bits>& tile, Size column) {
    std::array<std::int32_t, block_size> q;
    if constexpr (Bits == 16) {
        std::ranges::transform(w, q.begin(), [](float x) { return bf16_bits(nearest_bf16(x)); });
    } else {
        const RoundedBlock block = round_block(w, Bits);
        tile.scales[column] = bf16_bits(block.scale);
        tile.zeros[column] = static_cast<std::uint8_t>(block.zero * (256 >> Bits));
        q = block.q;
    }
    constexpr Size in_a_word = 32 / Bits;
    for (Size word = 0; word < Bits; ++word) {
        std::uint32_t all = 0;
        for (Size i = 0; i < in_a_word; ++i) {
            all |= static_cast<std::uint32_t>(q[word * in_a_word + i])
                   << (i % 2 * 16 + i / 2 * Bits);
        }
        tile.words[word][column] = all;
    }
}

/// From up to 16 rows of `weights`, which begin at `top`.
template <Size Bits>
void store_panel(const Matrix& weights, Size top, std::uint8_t* bytes) {
    auto* tile = reinterpret_cast<PackedTile<Bits>*>(bytes);
    for (Size done = 0; done < columns(weights); done += block_size, ++tile) {
        for (Size column = 0; column < panel_width; ++column) {
            WeightBlock w{};
            if (top + column < rows(weights) && done + block_size <= columns(weights)) {
                std::copy_n(&weights(top + column, done), block_size,
                            w.begin());  // a known length is quicker
            } else if (top + column < rows(weights)) {
                std::copy_n(&weights(top + column, done), columns(weights) - done, w.begin());
            }
            store_block(w, *tile, column);
        }
    }
}

}  // namespace

PackedMatrix::PackedMatrix(Size inputs, Size outputs, Size bits)
    : inputs_(inputs), outputs_(outputs), bits_(bits) {
    require(bits == 16 || bits == 8 || bits == 4, "weights can have 16, 8 or 4 bits, not {}", bits);
    require(inputs > 0 && outputs > 0, "a packed matrix cannot be empty");
    bytes_.reset(static_cast<std::uint8_t*>(operator new(size_in_bytes(), cache_line)),
                 [](std::uint8_t* first) { operator delete(first, cache_line); });
}

std::uint64_t PackedMatrix::bytes_for(Size inputs, Size outputs, Size bits) {
    return std::uint64_t{whole_parts(outputs, panel_width)} * whole_parts(inputs, block_size) *
           detail::tile_bytes(bits);
}

void PackedMatrix::set_outputs(Size first, const Matrix& weights) {
    require(first % panel_width == 0 && first + rows(weights) <= outputs_ &&
                columns(weights) == inputs_,
            "a {} matrix does not give the outputs from {} on", shape_text(weights), first);
    const auto store = bits_ == 16 ? store_panel<16> : bits_ == 8 ? store_panel<8> : store_panel<4>;
    const Size panel_bytes = whole_parts(inputs_, block_size) * detail::tile_bytes(bits_);
    parallel_for(
        whole_parts(rows(weights), panel_width), UsingProducts::current().threads, [&](Size p) {
            store(weights, p * panel_width, bytes() + (first / panel_width + p) * panel_bytes);
        });
}

Matrix PackedMatrix::tiles_of(Range outputs) const {
    require(outputs.first + outputs.count <= outputs_, "there is no output {} among {}",
            outputs.first + outputs.count - 1, outputs_);
    const Size first = outputs.first / panel_width;
    const Size panels = whole_parts(outputs.first + outputs.count, panel_width) - first;
    Matrix whole = unfilled(inputs_, panels * panel_width);
    for (Size p = 0; p < panels; ++p) {
        detail::unpack_panel(factor(), first + p, whole.data() + p * panel_width, columns(whole));
    }
    if (columns(whole) == outputs.count) {
        return whole;
    }
    return Block(whole).take_columns({outputs.first % panel_width, outputs.count}).copy();
}

Matrix PackedMatrix::unpacked(Range outputs) const {
    Matrix numbers = tiles_of(outputs);
    for (const auto& [a, b] : corrections) {
        add_product(numbers, a, Block(b).take_columns(outputs));
    }
    return numbers;
}

PackedMatrix PackedMatrix::rounded(Size bits) const {
    PackedMatrix other(inputs_, outputs_, bits);
    for (Size first = 0; first < outputs_; first += outputs_at_once) {
        other.set_outputs(
            first,
            transposed(tiles_of({first, std::min(outputs_at_once, outputs_ - first)})).copy());
    }
    other.corrections = corrections;
    return other;
}

void PackedMatrix::add_product_to(Matrix& y, const Matrix& x) const {
    require_shape(x, rows(x), inputs_, "the input of a packed matrix");
    require_shape(y, rows(x), outputs_, "the result of a product");
    detail::packed_gemm(rows(x), x.data(), factor(), y.data());
    for (const auto& [a, b] : corrections) {
        add_product(y, product(x, a), b);
    }
}

void PackedMatrix::add_transposed_product_to(Matrix& dx, const Matrix& dy) const {
    for (Size first = 0; first < outputs_; first += outputs_at_once) {
        const Range some{first, std::min(outputs_at_once, outputs_ - first)};
        add_product(dx, Block(dy).take_columns(some), transposed(tiles_of(some)));
    }
    for (const auto& [a, b] : corrections) {
        add_product(dx, product(dy, transposed(b)), transposed(a));
    }
}

PackedMatrix packed(Block weights, Size bits) {
    PackedMatrix result(weights.rows(), weights.columns(), bits);
    for (Size first = 0; first < weights.columns(); first += outputs_at_once) {
        const Range some{first, std::min(outputs_at_once, weights.columns() - first)};
        result.set_outputs(first, transposed(weights.take_columns(some)).copy());
    }
    return result;
}

}  // namespace clearhead
