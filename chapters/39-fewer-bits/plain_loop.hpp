/// @file
/// The product with rounded weights, with no vectors and no packing. The kernels are tested against
/// it.
#pragma once

#include <cmath>

#include "clearhead/tensor/matrix.hpp"
#include "clearhead/tensor/rounding.hpp"

namespace clearhead::ch39 {

/// One block's part of one output.
inline float block_product(const RoundedBlock& w, const WeightBlock& x) {
    float largest = 0;
    for (const float number : x) {
        largest = std::max(largest, std::abs(number));
    }
    const float u = largest / 32767;
    long dot = 0;  // Σ q n
    long sum = 0;  // Σ n
    for (Size i = 0; u > 0 && i < block_size; ++i) {
        const long n = std::lround(x[i] / u);
        dot += w.q[i] * n;
        sum += n;
    }
    return w.scale * u * (static_cast<float>(dot) - w.zero * static_cast<float>(sum));
}

/// x W, with W rounded to 8 or 4 bits.
inline Matrix plain_product(const Matrix& x, const Matrix& w, Size bits) {
    Matrix y = zeros(rows(x), columns(w));
    for (Size output = 0; output < columns(w); ++output) {
        for (Size first = 0; first < rows(w); first += block_size) {
            for (Size token = 0; token < rows(x); ++token) {
                WeightBlock weights{};
                WeightBlock inputs{};
                for (Size i = 0; i < block_size && first + i < rows(w); ++i) {
                    weights[i] = w(first + i, output);
                    inputs[i] = x(token, first + i);
                }
                y(token, output) += block_product(round_block(weights, bits), inputs);
            }
        }
    }
    return y;
}

}  // namespace clearhead::ch39
