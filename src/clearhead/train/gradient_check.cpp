#include "clearhead/train/gradient_check.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

Matrix derived_gradient(const Forward& forward, const Tensor& x, const Matrix& upstream) {
    Tape tape;
    tape.backward(tape.record(forward), upstream);
    return tape.gradient(x);
}

Matrix measured_gradient(const Forward& forward, Tensor x, const Matrix& upstream, Real step) {
    require(step > 0 && std::isfinite(step), "the step must be above 0 and finite, not {}", step);
    Matrix dx = unfilled(x.rows(), x.columns());
    for (Size i = 0; i < dx.size(); ++i) {
        Real& entry = x.mutable_value().flat(i);
        const Real original = entry;
        entry = original + step;
        const Real above = row_dot(upstream, forward().value());
        entry = original - step;
        const Real below = row_dot(upstream, forward().value());
        entry = original;
        dx.flat(i) = (above - below) / (2 * step);
    }
    return dx;
}

Real largest_gap(const Matrix& a, const Matrix& b) {
    require_shape(b, rows(a), columns(a), "the second matrix");
    Real largest = 0;
    for (Size i = 0; i < a.size(); ++i) {
        const Real gap = std::abs(a.flat(i) - b.flat(i));
        if (std::isnan(gap)) {  // std::max would pass over it
            return gap;
        }
        largest = std::max(largest, gap);
    }
    return largest;
}

void require_right_gradients(const Forward& forward, const Parameters& weights,
                             const std::vector<Tensor>& inputs) {
    constexpr bool is_double = std::is_same_v<Real, double>;
    constexpr auto step = static_cast<Real>(is_double ? 1e-6 : 1e-3);
    constexpr auto tolerance = static_cast<Real>(is_double ? 1e-6 : 0.05);
    std::vector<Parameter> checked = weights.all();
    for (Size i = 0; i < inputs.size(); ++i) {
        checked.push_back({fmt::format("input {}", i), inputs[i]});
    }
    const Tensor y = forward();
    Random random(1);
    const Matrix upstream = random_normal(y.rows(), y.columns(), 1, random);
    std::vector<Matrix> measured;
    Real largest = 0;
    for (const auto& [name, x] : checked) {
        measured.push_back(measured_gradient(forward, x, upstream, step));
        largest = std::max(largest, largest_gap(measured.back(), zeros(x.rows(), x.columns())));
    }
    for (Size i = checked.size(); i-- > 0;) {  // from the last, which is nearest to a wrong rule
        const Real gap =
            largest_gap(derived_gradient(forward, checked[i].tensor, upstream), measured[i]);
        require(gap <= tolerance * largest,
                "the gradient of {} is {:.2g} away from the measured one. If an input of a ReLU is "
                "within {} of 0, this may be a false alarm",
                checked[i].name, gap, step);
    }
}

}  // namespace clearhead
