// The teacher's checks of assignment 6: made-up inputs, against other forms of the same equations.
#include <algorithm>
#include <cmath>
#include <complex>

#include "checker/check.hpp"
#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/linear_attention.hpp"
#include "clearhead/ops/random_features.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/ops/softmax.hpp"
#include "rotating.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

/// A pair is a complex number, and turning it is a multiplication.
Matrix plain_turn(Matrix x, const Matrix& sin_cos) {
    for (Size i = 0; i < rows(x); ++i) {
        for (Size j = 0; j < columns(x); j += 2) {
            const Size wave = j % columns(sin_cos);
            const auto point = std::complex(x(i, j), x(i, j + 1)) *
                               std::complex(sin_cos(i, wave + 1), sin_cos(i, wave));
            paste(x, numbers({point.real(), point.imag()}), i, j);
        }
    }
    return x;
}

}  // namespace

CHECK_EXERCISE("rope", "three heads of several pairs, there and back") {
    const Matrix sin_cos = sinusoids(5, 2 * any_size(2, 4));
    const Tensor x(any_matrix(5, 3 * columns(sin_cos)));
    Matrix y = plain_turn(x.value(), sin_cos);
    expect("The result", rotate_pairs(x, sin_cos).value(), y);
    Tape tape;
    rotate_pairs_backward(tape, y, x, sin_cos);
    expect("The result turned back", tape.gradient(x), x.value());
}

CHECK_EXERCISE("offsets", "many reaches, with fewer queries than keys") {
    for (const int reach : {0, 1, 3, 12}) {
        const Matrix table = any_matrix(3, 2 * reach + 1);
        Matrix bias = zeros(6, 9);
        for (int query = 3; query < 9; ++query) {
            for (int key = 0; key < 9; ++key) {
                bias(query - 3, key) = table(2, reach + std::clamp(key - query, -reach, reach));
            }
        }
        expect("The bias", offset_bias(table, 2, 6, 9), bias);
    }
}

CHECK_EXERCISE("alibi", "the slopes form a geometric series that ends at 1/256") {
    for (const Size heads : {Size{1}, any_size(4, 7), Size{8}}) {
        const Size reach = any_size(0, 30);
        Matrix table = zeros(heads, 2 * reach + 1);
        double slope = 1;
        for (Size h = 0; h < heads; ++h) {
            slope /= std::pow(256, 1 / static_cast<double>(heads));
            for (Size j = 0; j < columns(table); ++j) {
                const auto distance = static_cast<double>(std::max(j, reach) - std::min(j, reach));
                table(h, j) = static_cast<Real>(-slope * distance);
            }
        }
        expect("The table", alibi_table(heads, reach), table);
    }
}

CHECK_EXERCISE("features", "other widths, by completing the square") {
    for (const Size d_k : {Size{1}, any_size(5, 9)}) {
        const Matrix x = any_matrix(3, d_k);
        const Matrix directions = any_matrix(any_size(4, 6), d_k);
        Matrix logs = zeros(3, rows(directions));
        for (Size i = 0; i < 3; ++i) {
            for (Size r = 0; r < rows(directions); ++r) {
                const Matrix omega = pick_rows(directions, {r});
                const Matrix gap =
                    omega - pick_rows(x, {i}) / std::pow(static_cast<Real>(d_k), Real{0.25});
                logs(i, r) = (row_dot(omega, omega) - row_dot(gap, gap)) / 2;
            }
        }
        expect("The logarithms", log_features(x, directions), logs);
    }
}

CHECK_EXERCISE("bug", "each suspect on made-up inputs") {
    const Parameters parameters(inputs().bits());
    const InputPositions positions(parameters, PositionScheme::learned, 5, 4);
    const Matrix q = any_matrix(2, 4);
    expect("Learned positions", positions(Tensor(q), {3, 1}).value(),
           q + 2 * pick_rows(parameters.find("table").value(), {3, 1}));

    const Matrix k = any_matrix(5, 4);
    const Matrix v = any_matrix(5, 3);
    const Matrix sin_cos = sinusoids(5, 4);
    const Matrix all_q = any_matrix(5, 4);
    expect("RoPE's Z", last_rows_with_rope(all_q, k, v, 2),
           attend(pick_rows(plain_turn(all_q, sin_cos), {3, 4}), plain_turn(k, sin_cos), v,
                  Mask::causal())
               .z);

    const Matrix phi = xt::exp(k);
    const Matrix scores = xt::log(product(phi, transposed(phi)));
    expect("Linear attention's Z", attend_linearly(k, k, v, Mask::causal()).z,
           product(softmax_rows(Mask::causal().hide(scores)), v));
}
