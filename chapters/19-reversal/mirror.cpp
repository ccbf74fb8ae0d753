#include "19-reversal/mirror.hpp"

#include <cmath>

#include "19-reversal/models.hpp"
#include "clearhead/report/print.hpp"

namespace clearhead::ch19 {

Matrix reflection(const Matrix& p) {
    const Size last = rows(p) - 1;  // θ is the angle of the last place
    Matrix r = zeros(columns(p), columns(p));
    for (Size pair = 0; pair < columns(p); pair += 2) {
        const Real sine = p(last, pair);
        const Real cosine = p(last, pair + 1);
        paste(r, {{-cosine, sine}, {sine, cosine}}, pair, pair);
    }
    return r;
}

Attention look_in_mirror(const Matrix& p, Real gain, const Matrix& values) {
    Matrix q = product(p, reflection(p));
    q *= gain * std::sqrt(static_cast<Real>(columns(p)));  // attend() will divide by √d_k
    return attend(q, p, values);
}

double mirror_weight(const Matrix& weights) {
    const Size length = rows(weights);
    double total = 0;
    for (Size i = 0; i < length; ++i) {
        total += weights(i, length - 1 - i);
    }
    return total / static_cast<double>(length);
}

void show_by_hand() {
    print_heading("Four places on a circle");
    const Labels places = {"0", "1", "2", "3"};
    const Matrix p = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    print_matrix("P, a quarter turn for each place", p, {places, {"sin", "cos"}});
    print_matrix("R, the reflection", reflection(p), {.decimals = 0});
    print_matrix("P R", product(p, reflection(p)), {places, {"sin", "cos"}, 0});

    print_heading("Reversing a b b c");
    const auto [weights, z] = look_in_mirror(p, 2, one_hot({0, 1, 1, 2}, 3));
    print_matrix("Attention weights, with a gain of 2", weights, {places, places});
    print_matrix("Z, the share of each symbol", z, {places, {"a", "b", "c"}});

    print_heading("The same with real sinusoids");
    std::vector<Labels> table = {{"length", "gain 0", "gain 1", "gain 4", "gain 8"}};
    for (const Size length : {100, 300, 500}) {
        const Matrix pe = sinusoids(length, block.d_model);
        Labels& line = table.emplace_back(Labels{std::to_string(length)});
        for (const Real gain : {0, 1, 4, 8}) {
            line.push_back(format_number(mirror_weight(look_in_mirror(pe, gain, pe).weights), 4));
        }
    }
    fmt::print("\nMean weight on the mirror place, with d_model {}\n", block.d_model);
    print_table(table);
}

}  // namespace clearhead::ch19
