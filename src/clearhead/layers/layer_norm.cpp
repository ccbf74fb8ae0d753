#include "clearhead/layers/layer_norm.hpp"

#include <cmath>

#include "clearhead/ops/parts.hpp"
#include "clearhead/ops/rms_norm.hpp"
#include "clearhead/ops/scale.hpp"

namespace clearhead {

LayerNorm::LayerNorm(const Parameters& parameters, Size d_model, Real epsilon, NormKind kind)
    : gain(parameters.add("gain", filled(1, d_model, 1), TensorRole::gain)),
      bias(parameters.add("bias", zeros(1, d_model),
                          kind == NormKind::layer ? TensorRole::bias : TensorRole::constant)),
      probe_site(parameters, parameters.prefix(), {"output"}),
      epsilon_(epsilon),
      kind_(kind) {}

Tensor LayerNorm::operator()(const Tensor& x) const {
    if (kind_ == NormKind::rms) {
        return probe_site.show("output", rms_norm(x, gain, epsilon_), x);
    }
    // Multiplying x by c does nothing to x̂ but divide ε by c², so one operation serves every ε.
    const Real c = std::sqrt(layer_norm_epsilon / epsilon_);
    return probe_site.show("output", layer_norm(c == 1 ? x : scaled(x, c), gain, bias), x);
}

Tensor in_each_head(const LayerNorm& norm, const Tensor& x) {
    return reshaped(norm(reshaped(x, norm.gain.columns())), x.columns());
}

LayerNorm norm_for(const Parameters& parameters, const LayerShape& shape) {
    return {parameters.with_biases(shape.biases), shape.d_model,
            static_cast<Real>(shape.norm_epsilon), shape.norm_kind};
}

}  // namespace clearhead
