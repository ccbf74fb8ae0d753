#include "clearhead/ops/shared_attention.hpp"

#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/platform/threads.hpp"

namespace clearhead {

bool is_worth_sharing(Size heads, const Scope& scope) {
    if (scope.cache == nullptr || scope.queries.size() != 1 || scope.bias || scope.log != nullptr ||
        Tape::recording() != nullptr || UsingProducts::current().threads == 1) {
        return false;
    }
    const Size queries = scope.queries[0].count;
    const Size keys = scope.keys.at(0).count;
    return heads * queries * keys >= 1024 &&
           scope.mask.visible_keys(queries - 1, queries, keys) == keys;
}

Tensor shared_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope) {
    constexpr Size queries_at_once = 48;
    const Size threads = UsingProducts::current().threads;
    const Size groups = heads / scope.group;
    const Size keys = scope.keys[0].count;
    const Size runs = (q.rows() + queries_at_once - 1) / queries_at_once;
    Matrix z = unfilled(q.rows(), scope.group * v.columns());
    parallel_for(groups * runs, threads, [&](Size job) {
        const UsingProducts alone({});
        const Size g = job / runs;
        const Size top = job % runs * queries_at_once;
        const Size count = std::min(queries_at_once, q.rows() - top);
        const Range seen{scope.keys[0].first,
                         scope.mask.visible_keys(top + count - 1, q.rows(), keys)};
        const Block own_k = head_columns(Block(k.value()).take_rows(seen), g, groups);
        const Block own_v = head_columns(Block(v.value()).take_rows(seen), g, groups);
        const Block own_q = head_columns(Block(q.value()).take_rows({top, count}), g, groups);
        if (count == 1) {  // the group's heads become rows, so that K and V are read only once
            Matrix stacked = own_q.copy();
            stacked.reshape({scope.group, own_k.columns()});
            Matrix mixed = attend(stacked, own_k, own_v).z;
            mixed.reshape({Size{1}, mixed.size()});
            paste(z, mixed, top, g * mixed.size());
            return;
        }
        for (Size h = 0; h < scope.group; ++h) {
            paste(z, attend(head_columns(own_q, h, scope.group), own_k, own_v, scope.mask).z, top,
                  (g * scope.group + h) * own_v.columns());
        }
    });
    return Tensor(std::move(z));
}

}  // namespace clearhead
