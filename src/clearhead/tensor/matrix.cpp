#include "clearhead/tensor/matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <new>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// Folds term(0) … term(count − 1) together. A single running total would make each addition wait
/// for the last, so long runs keep many totals side by side, which vector instructions update at
/// once. The order is fixed, so the same numbers always give the same bits.
template <typename Term, typename Combine>
Real reduce(Size count, Real identity, Term term, Combine combine) {
    constexpr Size lanes = 32;
    Real total = identity;
    Size j = 0;
    if (count >= lanes) {
        std::array<Real, lanes> totals{};
        totals.fill(identity);
        for (; j + lanes <= count; j += lanes) {
#pragma omp simd
            for (Size lane = 0; lane < lanes; ++lane) {
                totals[lane] = combine(totals[lane], term(j + lane));
            }
        }
#pragma GCC unroll 5  // with each half a constant, the totals stay in registers
        for (Size half = lanes / 2; half > 0; half /= 2) {
#pragma omp simd
            for (Size lane = 0; lane < half; ++lane) {
                totals[lane] = combine(totals[lane], totals[lane + half]);
            }
        }
        total = totals[0];
    }
    for (; j < count; ++j) {
        total = combine(total, term(j));
    }
    return total;
}

}  // namespace

template <Size Alignment>
bool detail::compile_with_the_same_march_as_clearhead() noexcept {
    return true;
}
template bool
detail::compile_with_the_same_march_as_clearhead<XTENSOR_DEFAULT_ALIGNMENT>() noexcept;

Matrix unfilled(Size rows, Size columns) {
    // In a browser a Size has 32 bits, and the count of bytes could wrap round to a small one.
    const double bytes = static_cast<double>(rows) * columns * sizeof(Real);
    if (bytes > static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max())) {
        throw std::bad_alloc();
    }
    return Matrix::from_shape({rows, columns});
}

Matrix filled(Size rows, Size columns, Real value) {
    Matrix m = unfilled(rows, columns);
    m.fill(value);
    return m;
}

Matrix zeros(Size rows, Size columns) {
    return filled(rows, columns, 0);
}

namespace {

template <typename Draw>
Matrix drawn(Size rows, Size columns, const Random& random, const Draw& draw) {
    Matrix m = unfilled(rows, columns);
    for (Size i = 0; i < m.size() && !random.is_idle(); ++i) {
        m.flat(i) = static_cast<Real>(draw());
    }
    return m;
}

}  // namespace

Matrix random_uniform(Size rows, Size columns, double limit, Random& random) {
    return drawn(rows, columns, random, [&] { return limit * (2 * random.uniform() - 1); });
}

Matrix random_normal(Size rows, Size columns, double deviation, Random& random) {
    return drawn(rows, columns, random, [&] { return deviation * random.normal(); });
}

std::string shape_text(const Matrix& m) {
    return fmt::format("{}x{}", rows(m), columns(m));
}

void require_shape(const Matrix& m, Size rows, Size columns, std::string_view what) {
    if (m.shape()[0] != rows || m.shape()[1] != columns) {
        fail("{} is {}, but must be {}x{}", what, shape_text(m), rows, columns);
    }
}

Matrix pick_rows(const Matrix& m, const std::vector<Size>& chosen) {
    Matrix picked = unfilled(chosen.size(), columns(m));
    for (Size i = 0; i < chosen.size(); ++i) {
        require(chosen[i] < rows(m), "there is no row {} in a table of {}", chosen[i], rows(m));
        std::copy_n(row(m, chosen[i]).data(), columns(m), row(picked, i).data());
    }
    return picked;
}

Matrix repeat_row(const Matrix& m, Size count) {
    return pick_rows(m, std::vector<Size>(count, 0));
}

Real row_sum(Numbers x) {
    return reduce(
        x.count, 0, [&](Size j) { return x.first[j]; }, std::plus<>());
}

Real row_dot(Numbers x, Numbers y) {
    require(x.count == y.count, "a dot product of {} numbers with {}", x.count, y.count);
    return reduce(
        x.count, 0, [&](Size j) { return x.first[j] * y.first[j]; }, std::plus<>());
}

Real row_max(Numbers x) {
    return reduce(
        x.count, -std::numeric_limits<Real>::infinity(), [&](Size j) { return x.first[j]; },
        [](Real a, Real b) { return a > b ? a : b; });
}

Size row_argmax(Numbers x) {
    const Real* found = std::find(x.first, x.first + x.count, row_max(x));
    require(found != x.first + x.count, "no entry is largest: the numbers are NaN or missing");
    return static_cast<Size>(found - x.first);
}

}  // namespace clearhead
