#include "clearhead/layers/head_probes.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/parts.hpp"

namespace clearhead::detail {
namespace {

std::string point_of(Size head, const char* what) {
    return fmt::format("head.{}.{}", head, what);
}

/// One sentence's weights, [queries, heads · keys]. Z is the weights times V, so with an identity
/// matrix for each head's V, any mechanism gives them, and puts them on the tape.
Tensor weights_of(const MultiHeadAttention& layer, const Tensor& q, const Tensor& k,
                  const Scope& scope, Size s) {
    const Size keys = scope.keys[s].count;
    Matrix identities = zeros(keys, layer.heads / scope.group * keys);
    for (Size j = 0; j < columns(identities); ++j) {
        identities(j % keys, j) = 1;
    }
    Scope alone = one_sentence(scope.queries[s].count, keys, scope.mask);
    alone.group = scope.group;
    alone.bias = scope.bias;
    return layer.mechanism(cut_out(q, scope.queries[s], {0, q.columns()}),
                           cut_out(k, scope.keys[s], {0, k.columns()}),
                           Tensor(std::move(identities), TensorRole::constant), layer.heads, alone);
}

}  // namespace

ProbeSite site_of_heads(const Parameters& parameters, Size heads) {
    std::vector<std::string> points;
    for (Size h = 0; h < heads; ++h) {
        points.insert(points.end(), {point_of(h, "weights"), point_of(h, "output")});
    }
    return {parameters, parameters.prefix(), points};
}

Tensor show_heads(const MultiHeadAttention& layer, const Tensor& q, const Tensor& k,
                  const Tensor& v, const Scope& scope, Tensor z) {
    const ProbeSite& site = layer.probe_site;
    const Size d_v = z.columns() / layer.heads;
    for (Size s = 0; s < scope.queries.size(); ++s) {
        const Range keys = scope.keys[s];
        std::optional<Tensor> all;
        for (Size h = 0; h < layer.heads; ++h) {
            if (!site.is_watched(point_of(h, "weights"))) {
                continue;
            }
            all = all ? all : weights_of(layer, q, k, scope, s);
            const Tensor own = cut_out(*all, {0, all->rows()}, {h * keys.count, keys.count});
            const Tensor weights = site.show(point_of(h, "weights"), own);
            if (weights.id() != own.id()) {
                const Tensor no_bias(zeros(1, d_v), TensorRole::constant);
                const Tensor mixed =
                    linear(weights, cut_out(v, keys, {h / scope.group * d_v, d_v}), no_bias);
                z = pasted_in(z, mixed, scope.queries[s].first, h * d_v);
            }
        }
    }
    for (Size h = 0; h < layer.heads; ++h) {
        if (site.is_watched(point_of(h, "output"))) {
            const Tensor own = cut_out(z, {0, z.rows()}, {h * d_v, d_v});
            z = pasted_in(z, site.show(point_of(h, "output"), own), 0, h * d_v);
        }
    }
    return z;
}

}  // namespace clearhead::detail
