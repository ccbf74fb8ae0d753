// Each lane of a vector belongs to one output, so nothing is ever added across lanes. A few tokens
// go through a panel together, so that its words are unpacked once for all of them.
#include "clearhead/platform/packed_product.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "clearhead/platform/lanes.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/platform/threads.hpp"

namespace clearhead::detail {
namespace {

constexpr Size panel_vectors = panel_width / lanes;

using PanelRow = std::array<Floats, panel_vectors>;

/// For whole numbers that a signed lane can hold.
template <typename Vector>
Floats as_floats(Vector numbers) {
    return __builtin_convertvector(Sums(numbers), Floats);
}

/// One token's 32 inputs to a tile of BF16.
struct ExactInputs {
    void set(const std::array<float, tile_depth>& x) { numbers = x; }

    std::array<float, tile_depth> numbers;
};

/// The same for rounded weights: whole numbers, which are to be multiplied by the scale.
struct RoundedInputs {
    void set(const std::array<float, tile_depth>& x) {
        std::uint32_t largest = 0;  // without its sign, a larger float has larger bits
#pragma GCC unroll 1
        for (const float number : x) {
            largest = std::max(largest, std::bit_cast<std::uint32_t>(number) & 0x7FFFFFFFU);
        }
        scale = std::bit_cast<float>(largest) / 32767;
        numbers = {};
        if (std::isnormal(scale)) {  // a NaN lives on in the scale
            const float inverse = 1 / scale;
#pragma GCC unroll 1
            for (Size i = 0; i < tile_depth; ++i) {
                numbers[i] = static_cast<std::int16_t>(x[i] * inverse + std::copysign(0.5F, x[i]));
            }
        }
        sum = static_cast<float>(std::accumulate(numbers.begin(), numbers.end(), 0));
    }

    /// Two neighbouring numbers, in every lane.
    Words pair(Size which) const {
        return Words{} + vector_at<std::uint32_t>(&numbers[2 * which]);
    }

    std::array<std::int16_t, tile_depth> numbers;
    float scale;
    float sum;  // of the numbers
};

/// The next few kilobytes come from memory while we work on these.
template <typename Tile>
void fetch_ahead(const Tile& tile) {
    const auto ahead = reinterpret_cast<std::uintptr_t>(&tile) + 2048;
    for (Size byte = 0; byte < sizeof tile; byte += 64) {
        __builtin_prefetch(
            reinterpret_cast<const void*>(ahead + byte));  // NOLINT: it is never read
    }
}

template <typename Narrow>
Words widened(const Narrow* first) {
    std::array<std::uint32_t, lanes> words;
    std::copy_n(first, lanes, words.begin());
    return std::bit_cast<Words>(words);
}

template <Size Bits>
Floats scales_of(const PackedTile<Bits>& tile, Size v) {
    return Floats(widened(&tile.scales[v * lanes]) << 16U);
}

/// What a tile's zeros count in.
template <Size Bits>
constexpr float fineness = (1U << Bits) / 256.0F;

/// For each output of vector v, the weights of two neighbouring inputs, as the halves of a word.
template <Size Bits>
Words pair_of(const PackedTile<Bits>& tile, Size word, Size place, Size v) {
    constexpr std::uint32_t mask = ((1U << Bits) - 1) * 0x10001U;
    const Words shifted = vector_at<Words>(&tile.words[word][v * lanes]) >> (place * Bits);
    return shifted & mask;
}

template <Size Tokens>
void add_tile(const PackedTile<16>& tile, const ExactInputs* x, std::array<PanelRow, Tokens>& y) {
    std::array<PanelRow, Tokens>
        odd{};  // a lone token needs a second sum, to keep the processor busy
    for (Size pair = 0; pair < tile_depth / 2; ++pair) {
        for (Size v = 0; v < panel_vectors; ++v) {
            const auto w = Floats(pair_of(tile, pair, 0, v) << 16U);
            for (Size t = 0; t < Tokens; ++t) {
                y[t][v] += w * x[t].numbers[2 * pair];
            }
        }
        for (Size v = 0; v < panel_vectors; ++v) {
            const auto w = Floats(pair_of(tile, pair, 0, v) & 0xFFFF0000U);
            for (Size t = 0; t < Tokens; ++t) {
                (Tokens == 1 ? odd : y)[t][v] += w * x[t].numbers[2 * pair + 1];
            }
        }
    }
    for (Size v = 0; Tokens == 1 && v < panel_vectors; ++v) {
        y[0][v] += odd[0][v];
    }
}

/// y += scale · (Σ q x − zero · Σ x), where the first sum is of whole numbers.
template <Size Tokens, Size Bits>
void add_tile(const PackedTile<Bits>& tile, const RoundedInputs* x,
              std::array<PanelRow, Tokens>& y) {
    static_assert(Tokens == 1);
    constexpr Size in_a_half = 16 / Bits;
    std::array<Sums, panel_vectors> sums{};
#pragma GCC unroll 16
    for (Size pair = 0; pair < tile_depth / 2; ++pair) {
        for (Size v = 0; v < panel_vectors; ++v) {
            sums[v] = add_pair_products(
                sums[v], pair_of(tile, pair / in_a_half, pair % in_a_half, v), x->pair(pair));
        }
    }
    for (Size v = 0; v < panel_vectors; ++v) {
        const Floats zeros = as_floats(widened(&tile.zeros[v * lanes])) * fineness<Bits>;
        y[0][v] += (as_floats(sums[v]) - zeros * x->sum) * scales_of(tile, v) * x->scale;
    }
}

/// A tile of rounded weights with 16 bits for each q − zero. For many tokens, it is worth making.
struct WideTile {
    template <Size Bits>
    void set(const PackedTile<Bits>& tile) {
        using Halves = std::int16_t __attribute__((vector_size(4 * lanes)));
        constexpr Size in_a_half = 16 / Bits;
        for (Size v = 0; v < panel_vectors; ++v) {
            scales[v] = scales_of(tile, v) * fineness<Bits>;
            const auto zeros = Halves(widened(&tile.zeros[v * lanes]) * 0x10001U);
            for (Size pair = 0; pair < tile_depth / 2; ++pair) {
                const Words q = pair_of(tile, pair / in_a_half, pair % in_a_half, v);
                pairs[pair][v] = Words(Halves(q << (8 - Bits)) - zeros);
            }
        }
    }

    std::array<std::array<Words, panel_vectors>, tile_depth / 2> pairs;
    PanelRow scales;
};

template <Size Tokens>
void add_tile(const WideTile& tile, const RoundedInputs* x, std::array<PanelRow, Tokens>& y) {
    std::array<std::array<Sums, panel_vectors>, Tokens> sums{};
#pragma GCC unroll 16
    for (Size pair = 0; pair < tile_depth / 2; ++pair) {
        std::array<Words, panel_vectors> w;
        for (Size v = 0; v < panel_vectors; ++v) {
            w[v] = in_a_register(tile.pairs[pair][v]);
        }
        for (Size t = 0; t < Tokens; ++t) {
            const Words inputs = x[t].pair(pair);
            for (Size v = 0; v < panel_vectors; ++v) {
                sums[t][v] = add_pair_products(sums[t][v], w[v], inputs);
            }
        }
    }
    for (Size t = 0; t < Tokens; ++t) {
        for (Size v = 0; v < panel_vectors; ++v) {
            y[t][v] += as_floats(sums[t][v]) * tile.scales[v] * x[t].scale;
        }
    }
}

/// A part of the result.
struct Outputs {
    Real* first;
    Size stride;
    Size width;
};

/// Some tokens through one panel. Their inputs to one tile lie together.
template <Size Tokens, typename Tile, typename Inputs>
void multiply_panel(const Tile* panel, Size tiles, const Inputs* x, Outputs out) {
    std::array<PanelRow, Tokens> y{};
    for (Size i = 0; i < tiles; ++i) {
        if constexpr (Tokens == 1) {
            fetch_ahead(panel[i]);
        }
        add_tile<Tokens>(panel[i], x + i * Tokens, y);
    }
    for (Size t = 0; t < Tokens; ++t) {
        const auto sums = std::bit_cast<Across<float>>(y[t]);
        for (Size j = 0; j < out.width; ++j) {
            out.first[t * out.stride + j] += sums[j];
        }
    }
}

template <Size Bits>
class PackedProduct {
  public:
    using Inputs = std::conditional_t<Bits == 16, ExactInputs, RoundedInputs>;

    /// The most tokens whose sums fit in the registers.
    static constexpr Size most_tokens =
        std::clamp<Size>((instructions.registers - 6) / panel_vectors, 1, 8);

    PackedProduct(Size tokens, const Real* x, PackedFactor w, Real* y)
        : tokens_(tokens),
          group_(Bits == 16 || tokens > 3 ? most_tokens : 1),
          tiles_((w.inputs + tile_depth - 1) / tile_depth),
          x_(x),
          w_(w),
          y_(y) {}

    /// The inputs of a strip of tokens stay in the second cache while the panels pass by.
    void run() const {
        const Size panels = (w_.outputs + panel_width - 1) / panel_width;
        const Size strip = std::max<Size>(300'000 / (group_ * tiles_ * sizeof(Inputs)), 1) * group_;
        const Size work = tokens_ * w_.inputs * w_.outputs;
        const Size threads =
            std::clamp<Size>(work / 100'000, 1, thread_count(UsingProducts::current().threads));
        if (tokens_ >= threads * strip / 2) {  // each thread takes whole strips
            const Size strips = threads * ((tokens_ - 1) / (threads * strip) + 1);
            const Size each = ((tokens_ - 1) / (strips * group_) + 1) * group_;
            parallel_for((tokens_ - 1) / each + 1, threads, [&](Size s) {
                multiply(s * each, std::min(each, tokens_ - s * each), 0, panels);
            });
        } else {
            parallel_for(threads, threads, [&](Size part) {
                multiply(0, tokens_, panels * part / threads, panels * (part + 1) / threads);
            });
        }
    }

  private:
    template <typename Tile, Size... Counts>
    static constexpr auto kernels(std::index_sequence<Counts...> /*counts*/) {
        return std::array{multiply_panel<Counts + 1, Tile, Inputs>...};
    }

    template <Size Most, typename Tile>
    void multiply_groups(const Tile* panel, const Inputs* x, Size tokens, Outputs out) const {
        constexpr auto by_count = kernels<Tile>(std::make_index_sequence<Most>());
        for (Size t = 0; t < tokens; t += group_) {
            by_count[std::min(group_, tokens - t) - 1](
                panel, tiles_, x + t * tiles_, {out.first + t * out.stride, out.stride, out.width});
        }
    }

    void multiply(Size first_token, Size tokens, Size first_panel, Size end_panel) const {
        const Inputs* x = inputs_of(first_token, tokens).data();
        std::vector<WideTile> wide(Bits < 16 && group_ > 1 ? tiles_ : 0);
        for (Size p = first_panel; p < end_panel; ++p) {
            const auto* panel = reinterpret_cast<const PackedTile<Bits>*>(w_.tiles) + p * tiles_;
            const Size left = p * panel_width;
            const Outputs out{y_ + first_token * w_.outputs + left, w_.outputs,
                              std::min(panel_width, w_.outputs - left)};
            if constexpr (Bits == 16) {
                multiply_groups<most_tokens>(panel, x, tokens, out);
            } else if (wide.empty()) {
                multiply_groups<1>(panel, x, tokens, out);
            } else {
                for (Size i = 0; i < tiles_; ++i) {
                    fetch_ahead(panel[i]);
                    wide[i].set(panel[i]);
                }
                multiply_groups<most_tokens>(wide.data(), x, tokens, out);
            }
        }
    }

    const std::vector<Inputs>& inputs_of(Size first_token, Size tokens) const {
        thread_local std::vector<Inputs> all;
        all.resize(std::max(all.size(), tokens * tiles_));
        for (Size t = 0; t < tokens; ++t) {
            const Size top = t / group_ * group_;
            const Real* own = x_ + (first_token + t) * w_.inputs;
            for (Size i = 0; i < tiles_; ++i) {
                std::array<float, tile_depth> numbers{};
                const Size count = std::min(tile_depth, w_.inputs - i * tile_depth);
                if (count == tile_depth) {  // a length that is known makes a quicker copy
                    std::copy_n(own + i * tile_depth, tile_depth, numbers.begin());
                } else {
                    std::copy_n(own + i * tile_depth, count, numbers.begin());
                }
                all[top * tiles_ + i * std::min(group_, tokens - top) + t - top].set(numbers);
            }
        }
        return all;
    }

    Size tokens_;
    Size group_;  // tokens that go through a panel together
    Size tiles_;  // in a panel
    const Real* x_;
    PackedFactor w_;
    Real* y_;
};

template <Size Bits>
void unpack_tiles(PackedFactor w, Size panel, Real* out, Size stride) {
    const Size tiles = (w.inputs + tile_depth - 1) / tile_depth;
    for (Size input = 0; input < w.inputs; ++input) {
        const auto& tile =
            reinterpret_cast<const PackedTile<Bits>*>(w.tiles)[panel * tiles + input / tile_depth];
        const Size pair = input % tile_depth / 2;
        for (Size v = 0; v < panel_vectors; ++v) {
            const Words q =
                (pair_of(tile, pair / (16 / Bits), pair % (16 / Bits), v) >> (input % 2 * 16)) &
                0xFFFFU;
            auto numbers = Floats(q << 16U);
            if constexpr (Bits < 16) {
                numbers =
                    scales_of(tile, v) *
                    (as_floats(q) - as_floats(widened(&tile.zeros[v * lanes])) * fineness<Bits>);
            }
            std::ranges::copy(std::bit_cast<std::array<float, lanes>>(numbers),
                              out + input * stride + v * lanes);
        }
    }
}

}  // namespace

void packed_gemm(Size tokens, const Real* x, PackedFactor w, Real* y) {
    if (tokens == 0) {
        return;
    }
    if (w.bits == 16) {
        PackedProduct<16>(tokens, x, w, y).run();
    } else if (w.bits == 8) {
        PackedProduct<8>(tokens, x, w, y).run();
    } else {
        PackedProduct<4>(tokens, x, w, y).run();
    }
}

void unpack_panel(PackedFactor w, Size panel, Real* out, Size stride) {
    (w.bits == 16  ? unpack_tiles<16>
     : w.bits == 8 ? unpack_tiles<8>
                   : unpack_tiles<4>)(w, panel, out, stride);
}

const char* vector_instructions() {
    return instructions.name;
}

}  // namespace clearhead::detail
