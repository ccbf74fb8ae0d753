#include "clearhead/ops/grouped_attention.hpp"

#include <utility>

#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

void check_groups(Size heads, Size group) {
    require(heads > 0 && group > 0 && heads % group == 0, "{} heads cannot form groups of {}",
            heads, group);
}

Block shared_columns(Block all, Size head, Size heads, Size group) {
    return head_columns(all, head / group, heads / group);
}

Heads attend_groups(Block q, Block k, Block v, Size heads, const Scope& scope) {
    check_groups(heads, scope.group);
    Heads all{.weights = {}, .z = unfilled(q.rows(), scope.group * v.columns())};
    for (Size h = 0; h < heads; ++h) {
        const Block own_q = head_columns(q, h, heads);
        const Block own_k = shared_columns(k, h, heads, scope.group);
        const Block own_v = shared_columns(v, h, heads, scope.group);
        auto [weights, z] =
            scope.bias ? attend_with_bias(own_q, own_k, own_v,
                                          offset_bias(scope.bias->value(), h, q.rows(), k.rows()),
                                          scope.mask)
                       : attend(own_q, own_k, own_v, scope.mask);
        paste(all.z, z, 0, h * columns(z));
        if (Tape::recording() != nullptr || scope.log != nullptr) {  // a long text's are huge
            all.weights.push_back(std::move(weights));
        }
    }
    return all;
}

AttentionGradients attend_groups_backward(Block dz, Block q, Block k, Block v,
                                          const HeadWeights& weights, Size group) {
    const Size heads = weights.size();
    AttentionGradients sums{unfilled(q.rows(), q.columns()), zeros(k.rows(), k.columns()),
                            zeros(v.rows(), v.columns())};
    for (Size h = 0; h < heads; ++h) {
        const auto shared = [&](Block x) { return shared_columns(x, h, heads, group); };
        const auto [dq, dk, dv] =
            attend_backward(head_columns(dz, h, heads), head_columns(q, h, heads), shared(k),
                            shared(v), weights[h]);
        paste(sums.dq, dq, 0, h * columns(dq));
        add_at(sums.dk, dk, 0, h / group * columns(dk));
        add_at(sums.dv, dv, 0, h / group * columns(dv));
    }
    return sums;
}

Tensor ungrouped(const Tensor& shared, Size heads, Size group) {
    if (group == 1) {
        return shared;
    }
    const Size width = group * shared.columns() / heads;
    Tensor all(zeros(shared.rows(), heads * width), TensorRole::constant);
    for (Size h = 0; h < heads; ++h) {
        all = pasted_in(all, cut_out(shared, {0, shared.rows()}, {h / group * width, width}), 0,
                        h * width);
    }
    return all;
}

}  // namespace clearhead
