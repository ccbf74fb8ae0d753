#include "clearhead/ops/embed.hpp"

#include <cmath>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor embed(const Ids& ids, const Tensor& table) {
    for (const TokenId id : ids) {
        require(id < table.rows(), "token {} is not in a vocabulary of {}", id, table.rows());
    }
    Matrix y = pick_rows(table.value(), ids);  // [tokens, d_model]
    y *= std::sqrt(static_cast<Real>(table.columns()));
    return taped(std::move(y), embed_backward, ids, table);
}

void embed_backward(Tape& tape, const Matrix& dy, const Ids& ids, const Tensor& table) {
    if (!tape.wants(table)) {
        return;
    }
    const Real scale = std::sqrt(static_cast<Real>(columns(dy)));
    Matrix& d_table = tape.gradient(table);
    for (Size i = 0; i < ids.size(); ++i) {
        xt::noalias(row(d_table, ids[i])) += scale * row(dy, i);  // a repeated token adds twice
    }
}

}  // namespace clearhead
