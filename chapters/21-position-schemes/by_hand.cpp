#include "21-position-schemes/by_hand.hpp"

#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/report/print.hpp"

namespace clearhead::ch21 {

namespace {

constexpr Size tokens = 3;

void print_by_position(std::string_view title, const Matrix& m) {
    print_matrix(title, m, {.rows = {"at 0", "at 1", "at 2"}});
}

/// The weights of head 0 when every query and key is zero, so that only the bias has a say.
Matrix weights_from(const Matrix& table, const Mask& mask) {
    AttentionLog log;
    Scope scope = one_sentence(tokens, tokens, mask);
    scope.log = &log;
    const Tensor nothing(zeros(tokens, rows(table)));
    scope.bias = Tensor(table);
    packed_attention(nothing, nothing, nothing, rows(table), scope);
    return log[0][0];
}

void show_inputs() {
    print_heading("Added to the input");
    const Tensor x(filled(tokens, 4, 1));
    const Parameters parameters;
    const InputPositions waves(parameters, PositionScheme::sinusoidal, tokens, 4);
    print_by_position("With sinusoids", waves(x, {0, 1, 2}).value());

    const InputPositions learned(parameters, PositionScheme::learned, tokens, 4);
    Tensor table = parameters.find("table");
    table.assign({{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 0, 2, 0}});
    print_by_position("A learned table P", table.value());
    print_by_position("With P, times the root of d_model", learned(x, {0, 1, 2}).value());
}

void show_relative() {
    print_heading("A relative bias");
    const Matrix table{{2, 0, -1}};
    print_matrix("The bias of each offset", table, {.columns = {"-1", "0", "+1"}});
    print_by_position("B", offset_bias(table, 0, tokens, tokens));
    print_by_position("softmax(B)", weights_from(table, Mask::none()));
}

void show_alibi() {
    print_heading("ALiBi");
    const Matrix table = alibi_table(8, tokens);
    print_by_position("B for the first of eight heads", offset_bias(table, 0, tokens, tokens));
    print_by_position("softmax(B) under the causal mask", weights_from(table, Mask::causal()));
}

void show_rope() {
    print_heading("RoPE");
    const auto turned = [](const Matrix& vector) {
        return rotate_pairs(Tensor(repeat_row(vector, tokens)), sinusoids(tokens, 2)).release();
    };
    const Matrix q = turned({{1, 0}});
    const Matrix k = turned({{0, 1}});
    print_by_position("The query (1, 0), turned", q);
    print_by_position("The key (0, 1), turned", k);
    print_by_position("Their dot products", product(q, transposed(k)));
}

void show_none() {
    print_heading("No scheme");
    const Matrix nothing = zeros(tokens, 1);
    const Matrix v{{1}, {0}, {0}};
    print_by_position("Z with no mask", attend(nothing, nothing, v).z);
    print_by_position("Z under the causal mask", attend(nothing, nothing, v, Mask::causal()).z);
}

}  // namespace

void show_schemes_by_hand() {
    show_inputs();
    show_relative();
    show_alibi();
    show_rope();
    show_none();
}

}  // namespace clearhead::ch21
