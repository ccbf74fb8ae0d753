// Mistakes that a student's code can make without a compiler's complaint are either right or loud.
#include <unistd.h>

#include <cstdio>
#if __has_include(<xtensor/views/xview.hpp>)
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xview.hpp>
#endif

#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/platform/files.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

std::string errors_of_backward(const std::function<Tensor()>& forward) {
    const ScratchFolder folder;
    std::FILE* log = std::fopen((folder / "log").c_str(), "w");
    const int own = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    Tape tape;
    const Tensor y = tape.record(forward);
    tape.backward(y, filled(y.rows(), y.columns(), 1));
    dup2(own, STDERR_FILENO);
    close(own);
    std::fclose(log);
    return read_file(folder / "log");
}

}  // namespace

TEST_CASE("a reduction reads the numbers that one of xtensor's views shows", "[traps]") {
    Matrix m{{1, 2, 3}, {40, 60, 50}};
    CHECK(row_sum(xt::row(m, 1)) == 150);
    CHECK(row_sum(xt::col(m, 2)) == 53);
    CHECK(row_argmax(xt::row(m, 1)) == 1);
    CHECK(row_dot(xt::col(m, 0), xt::col(m, 1)) == 2402);
    CHECK(row_max(xt::view(m, 0, xt::range(1, 3))) == 3);
    CHECK(row_sum(std::vector<Real>{1, 2}) == 3);
}

TEST_CASE("a matrix whose size would wrap round is out of memory, and not small", "[traps]") {
    const Size half_the_bits = Size{1} << (4 * sizeof(Size));
    CHECK_THROWS_AS(zeros(half_the_bits, half_the_bits), std::bad_alloc);
}

TEST_CASE("an operation that forgets taped earns a warning, and a constant none", "[traps]") {
    const Tensor x(Matrix{{1, 2}});
    const Transformer model({.vocabulary = 6,
                             .encoder_layers = 1,
                             .decoder_layers = 1,
                             .layer = {.d_model = 8, .d_ff = 8}});
    CHECK(errors_of_backward([&] { return model.logits(Ids{4, 3}, Ids{5, 3}); }).empty());
    CHECK(errors_of_backward([&] { return x + Tensor(Matrix{{3, 4}}); }).empty());
    CHECK(errors_of_backward([&] { return x + Tensor(x.value(), TensorRole::constant); }).empty());
    CHECK_THAT(errors_of_backward([&] { return x + Tensor(x.value() * x.value()); }),
               ContainsSubstring("taped()"));
}

TEST_CASE("a clone starts out the same, and then goes its own way", "[traps]") {
    const Transformer model({.vocabulary = 6,
                             .encoder_layers = 1,
                             .decoder_layers = 1,
                             .layer = {.d_model = 8, .heads = 2, .d_ff = 8},
                             .positions = PositionScheme::relative},
                            5);
    const auto logits = [](const Transformer& m) {
        return m.logits(Ids{4, 5, 3}, Ids{5, 3}).value();
    };
    const Matrix before = logits(model);
    const Transformer twin = model.clone();
    check_close(logits(twin), before, 0);
    twin.parameters()
        .find("encoder.relative_bias")
        .mutable_value()(0, LayerShape{}.relative_reach) = 1;
    check_close(logits(model), before, 0);
    CHECK((logits(twin) != before));
}
