#include "clearhead/layers/linear.hpp"

#include <cmath>

#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/low_rank.hpp"
#include "clearhead/ops/packed_linear.hpp"

namespace clearhead {

Matrix xavier_uniform(Size in, Size out, Random& random, double gain) {
    return random_uniform(in, out, gain * std::sqrt(6 / static_cast<double>(in + out)), random);
}

Linear::Linear(const Parameters& parameters, Size in, Size out, double gain)
    : weight(parameters.add("weight", xavier_uniform(in, out, parameters.random(), gain),
                            TensorRole::matrix)),
      bias(parameters.add("bias", zeros(1, out), TensorRole::bias)),
      update(std::make_shared<std::optional<LowRankUpdate>>()),
      probe_site(parameters, parameters.prefix(), {"input", "output"}) {
    parameters.updates().emplace(parameters.prefix() + "weight", update);
}

Tensor Linear::operator()(const Tensor& x) const {
    const Tensor input = probe_site.show("input", x);
    Tensor y = (runs_packed(weight) ? packed_linear : linear)(input, weight, bias);  // chapter 39
    if (const std::optional<LowRankUpdate>& lora = *update) {
        y = add_low_rank(y, input, lora->a, lora->b);
    }
    return probe_site.show("output", y, input);
}

}  // namespace clearhead
