// The library has three faster paths that go round functions which a reader writes. In
// ./run yours, these definitions take their place.
#include <algorithm>

#include "calls.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/ops/low_rank.hpp"
#include "clearhead/ops/packed_linear.hpp"
#include "clearhead/ops/tiled_attention.hpp"

namespace clearhead {

/// Weights in fewer bits are turned back into single precision, for `embed` and `linear`.
bool runs_packed(const Tensor& /*weight*/) {
    return false;
}

/// Every text goes through `attend`, unless it is long and the tiles are the reader's own too.
Tensor exact_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                       const Scope& scope) {
    const bool is_long = std::ranges::any_of(
        scope.queries, [](Range text) { return text.count * text.count > most_whole_scores; });
    return (is_long && yours::has_tiles ? tiled_attention : packed_attention)(q, k, v, heads,
                                                                              scope);
}

/// W + A B is what `add_low_rank` makes of W, when x is the identity matrix.
void LowRankAdapter::merge() {
    for (auto& [layer, a, b] : updates_) {
        if (layer == "embedding") {
            base_.find("embedding.table").add_product(a.value(), b.value());
        } else {
            Tensor w = base_.find(layer + ".weight");
            Matrix identity = zeros(w.rows(), w.rows());
            for (Size i = 0; i < w.rows(); ++i) {
                identity(i, i) = 1;
            }
            w.assign(add_low_rank(w, Tensor(identity), a, b).value());
        }
        b.mutable_value().fill(0);
    }
}

}  // namespace clearhead
