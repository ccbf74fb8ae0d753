#include "clearhead/layers/performer.hpp"

#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/performer.hpp"
#include "clearhead/ops/random_features.hpp"

namespace clearhead {

AttentionMechanism performer(Size features, Size d_k, std::uint64_t seed) {
    Random random(mix(seed, "performer"));
    const Tensor directions(orthogonal_directions(features, d_k, random), TensorRole::constant);
    AttentionMechanism mechanism = [directions](const Tensor& q, const Tensor& k, const Tensor& v,
                                                Size heads, const Scope& scope) {
        return performer_attention(q, ungrouped(k, heads, scope.group),
                                   ungrouped(v, heads, scope.group), heads, scope, directions);
    };
    mechanism.settings = {features, static_cast<Size>(seed)};
    return mechanism;
}

}  // namespace clearhead
