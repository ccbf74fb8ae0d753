#include "clearhead/ops/log_probability.hpp"

#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor log_probabilities(const Tensor& logits, const Sentences& answers) {
    const Ids& tokens = answers.ids();
    require_shape(logits.value(), tokens.size(), logits.columns(), "the matrix of logits");
    Matrix p = logits.value();
    Matrix log_p = zeros(answers.packing().size(), 1);
    for (Size a = 0; a < rows(log_p); ++a) {
        const auto [first, count] = answers.packing()[a];
        for (Size i = first; i < first + count; ++i) {
            require(tokens[i] < columns(p), "there is no token {}", tokens[i]);
            const Real log_total = softmax(row(p, i));
            log_p(a, 0) += logits.value()(i, tokens[i]) - log_total;
        }
    }
    return taped(std::move(log_p), log_probabilities_backward, logits, answers, std::move(p));
}

void log_probabilities_backward(Tape& tape, const Matrix& dy, const Tensor& logits,
                                const Sentences& answers, Matrix& p) {
    for (Size a = 0; a < rows(dy); ++a) {
        const auto [first, count] = answers.packing()[a];
        for (Size i = first; i < first + count; ++i) {
            p(i, answers.ids()[i]) -= 1;
            row(p, i) *= -dy(a, 0);  // (t − p) dy
        }
    }
    tape.add_gradient(logits, std::move(p));
}

}  // namespace clearhead
