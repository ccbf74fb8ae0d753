#include "clearhead/train/muon.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/tensor/block.hpp"

namespace clearhead {

Matrix orthogonalised(Matrix x, Size rounds) {
    // A round turns each singular value σ into c₁ σ + c₃ σ³ + c₅ σ⁵.
    constexpr Real c1 = 3.4445F;
    constexpr Real c3 = -4.7750F;
    constexpr Real c5 = 2.0315F;
    const bool wide = rows(x) <= columns(x);       // of x xᵀ and xᵀ x, we take the smaller
    x *= 1 / (std::sqrt(row_dot(x, x)) + 1e-12F);  // now no singular value is above 1
    for (Size round = 0; round < rounds; ++round) {
        const Matrix square = wide ? product(x, transposed(x)) : product(transposed(x), x);
        Matrix factor = product(square, square);
        xt::noalias(factor) = c3 * square + c5 * factor;
        const Matrix change = wide ? product(factor, x) : product(x, factor);
        xt::noalias(x) = c1 * x + change;
    }
    return x;
}

void Muon::update(Size index, const Matrix& g, double rate) {
    auto [name, weight] = parameters.all()[index];
    if (weight.role() != TensorRole::matrix || name.starts_with("generator.")) {
        Adam::update(index, g, rate);
        return;
    }
    const UsingProducts products({.precision = precision});
    const auto beta = static_cast<Real>(settings.beta1);
    xt::noalias(m[index]) = beta * m[index] + (1 - beta) * g;
    const Matrix direction = orthogonalised(beta * m[index] + (1 - beta) * g, rounds);

    // This makes the entries about 0.2 in size, as Adam's are, so that one rate serves both.
    const double scale = 0.2 * std::sqrt(std::max(rows(g), columns(g)));
    const auto kept = static_cast<Real>(1 - rate * settings.weight_decay);
    Matrix& w = weight.mutable_value();
    xt::noalias(w) = kept * w - static_cast<Real>(rate * scale) * direction;
}

}  // namespace clearhead
