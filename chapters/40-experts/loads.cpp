#include "loads.hpp"

#include "clearhead/layers/experts.hpp"

namespace clearhead::ch40 {

Matrix loads_on(const TextModel& model, const Examples& examples) {
    const SingleStack& network = model.single_stack();
    require(network.config().layer.experts > 0, "this model has no experts");
    Matrix loads = zeros(network.config().layers, network.config().layer.experts);
    Size tokens = 0;
    for (const Example& example : examples) {
        const RoutingLog log;
        network.stack.states(example.target, Mask::causal());
        for (Size layer = 0; layer < rows(loads); ++layer) {
            for (Size e = 0; e < columns(loads); ++e) {
                loads(layer, e) += static_cast<Real>(log.entries.at(layer).routes[e].size());
            }
        }
        tokens += example.target.size();
    }
    return loads / static_cast<Real>(tokens);
}

std::vector<double> differences(const Matrix& first, const Matrix& second) {
    const Matrix gaps = xt::abs(first - second);
    std::vector<double> shares(rows(first));
    for (Size layer = 0; layer < rows(first); ++layer) {
        shares[layer] = row_sum(row(gaps, layer)) / 2 / row_sum(row(first, layer));
    }
    return shares;
}

}  // namespace clearhead::ch40
