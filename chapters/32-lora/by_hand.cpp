#include "32-lora/by_hand.hpp"

#include "clearhead/ops/low_rank.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/block.hpp"

namespace clearhead::ch32 {
namespace {

Matrix input() {
    return {{3, 1}};
}

Matrix weight() {
    return {{1, 0}, {1, 1}};
}

void show(const char* title, const Matrix& b, const Pass& pass) {
    print_heading(title);
    print_matrix("B", b, {.decimals = 2});
    print_matrix("y", pass.y, {.decimals = 2});
    print_matrix("dB", pass.db, {.decimals = 2});
    print_matrix("dA", pass.da, {.decimals = 2});
}

}  // namespace

Pass pass_with(const Matrix& a, const Matrix& b) {
    const Tensor x(input());
    const Tensor frozen(product(input(), weight()));
    const Tensor down(a);
    const Tensor up(b);
    Tape tape;
    const Tensor y = tape.record([&] { return add_low_rank(frozen, x, down, up); });
    tape.backward(y, y.value() - Matrix{{5, 0}});
    return {y.value(), tape.gradient(down), tape.gradient(up)};
}

void show_by_hand() {
    const Matrix a{{1}, {-1}};
    const Pass first = pass_with(a, zeros(1, 2));
    show("The first pass", zeros(1, 2), first);

    const Matrix b = Real{-0.1F} * first.db;  // A stays, since its gradient is 0
    show("The second pass", b, pass_with(a, b));

    const Matrix merged = weight() + product(a, b);
    print_heading("Merging");
    print_matrix("W + A B", merged, {.decimals = 2});
    print_matrix("x (W + A B)", product(input(), merged), {.decimals = 2});
}

}  // namespace clearhead::ch32
