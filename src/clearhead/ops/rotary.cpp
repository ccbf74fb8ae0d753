#include "clearhead/ops/rotary.hpp"

#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// (a, b) becomes (a cos θ − b sin θ, a sin θ + b cos θ). A `direction` of −1 turns by −θ.
Matrix rotate(Matrix x, const Matrix& sin_cos, Real direction) {
    const Size d_k = columns(sin_cos);
    for (Size token = 0; token < rows(x); ++token) {
        for (Size head = 0; head < columns(x); head += d_k) {  // the head's first column
            for (Size pair = 0; pair < d_k; pair += 2) {
                const Real sine = direction * sin_cos(token, pair);
                const Real cosine = sin_cos(token, pair + 1);
                const Real a = x(token, head + pair);
                const Real b = x(token, head + pair + 1);
                x(token, head + pair) = a * cosine - b * sine;
                x(token, head + pair + 1) = a * sine + b * cosine;
            }
        }
    }
    return x;
}

}  // namespace

Tensor rotate_pairs(const Tensor& x, Matrix sin_cos) {
    const Size d_k = columns(sin_cos);
    require(d_k > 0 && d_k % 2 == 0, "rope turns pairs, so d_k must be even, not {}", d_k);
    require(x.rows() == rows(sin_cos) && x.columns() % d_k == 0,
            "{} angles cannot turn a {} matrix", shape_text(sin_cos), shape_text(x.value()));
    Matrix y = rotate(x.value(), sin_cos, 1);
    return taped(std::move(y), rotate_pairs_backward, x, std::move(sin_cos));
}

void rotate_pairs_backward(Tape& tape, Matrix& dy, const Tensor& x, const Matrix& sin_cos) {
    tape.add_gradient(x, rotate(std::move(dy), sin_cos, -1));
}

}  // namespace clearhead
