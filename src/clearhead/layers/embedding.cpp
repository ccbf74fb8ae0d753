#include "clearhead/layers/embedding.hpp"

#include <cmath>

#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/packed_linear.hpp"
#include "clearhead/ops/scale.hpp"

namespace clearhead {

// The entries start with a spread of 1 / √d_model, so the scaled vectors have a spread of 1.
Embedding::Embedding(const Parameters& parameters, Size vocabulary, Size d_model)
    : table(parameters.add(
          "table", random_normal(vocabulary, d_model, 1 / std::sqrt(d_model), parameters.random()),
          TensorRole::table)) {}

Tensor Embedding::operator()(const Ids& ids) const {
    if (runs_packed(table)) {
        const Real factor = scale == 0 ? std::sqrt(static_cast<Real>(table.columns())) : scale;
        return Tensor(factor * packed_rows(table, ids), TensorRole::constant);
    }
    const Tensor x = embed(ids, table);
    return scale == 0 ? x : scaled(x, scale / std::sqrt(static_cast<Real>(table.columns())));
}

}  // namespace clearhead
