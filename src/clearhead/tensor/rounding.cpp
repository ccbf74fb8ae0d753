#include "clearhead/tensor/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace clearhead {
namespace {

/// Folds the block in half until one number is left, which a compiler can do with vectors.
template <typename Combine>
float folded(WeightBlock x, Combine combine) {
    for (Size half = block_size / 2; half > 0; half /= 2) {
        for (Size i = 0; i < half; ++i) {
            x[i] = combine(x[i], x[i + half]);
        }
    }
    return x[0];
}

float squared_error(const WeightBlock& w, const RoundedBlock& block) {
    WeightBlock squares;
    for (Size i = 0; i < block_size; ++i) {
        const float error = block.scale * (static_cast<float>(block.q[i]) - block.zero) - w[i];
        squares[i] = error * error;
    }
    return folded(squares, std::plus());
}

}  // namespace

RoundedBlock round_between(const WeightBlock& w, float lowest, float highest, Size bits) {
    const int top = (1 << bits) - 1;
    const float scale = nearest_bf16((highest - lowest) / static_cast<float>(top));
    if (!std::isnormal(scale)) {
        return {.scale = scale};  // the weights are all 0, or one is not a number
    }
    const float fineness = static_cast<float>(top + 1) / 256;  // so that one byte holds the zero
    const float zero = std::min(std::nearbyint(-lowest / scale / fineness), 255.0F) * fineness;
    RoundedBlock block{scale, zero};
    for (Size i = 0; i < block_size; ++i) {
        const float level = w[i] / scale + zero + 0.5F;  // with the half, cutting off rounds it
        block.q[i] = std::clamp(static_cast<int>(level), 0, top);
    }
    return block;
}

RoundedBlock round_block(const WeightBlock& w, Size bits) {
    if (const float sum = folded(w, std::plus()); !std::isfinite(sum)) {
        return {.scale = sum};  // so that a product shows the damage
    }
    const float lowest = std::min(folded(w, [](float a, float b) { return std::min(a, b); }), 0.0F);
    const float highest =
        std::max(folded(w, [](float a, float b) { return std::max(a, b); }), 0.0F);
    RoundedBlock best = round_between(w, lowest, highest, bits);
    if (bits > 4) {
        return best;
    }
    float least = squared_error(w, best);
    for (const float low_share : {1.0F, 0.94F, 0.88F}) {  // a narrower range has finer steps
        for (const float high_share : {1.0F, 0.94F, 0.88F}) {
            const RoundedBlock other =
                round_between(w, low_share * lowest, high_share * highest, bits);
            if (const float error = squared_error(w, other); error < least) {
                best = other;
                least = error;
            }
        }
    }
    return best;
}

}  // namespace clearhead
