#include "clearhead/models/lora.hpp"

#include <cmath>

#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

std::string weight_name(const std::string& layer) {
    return layer + (layer == "embedding" ? ".table" : ".weight");
}

}  // namespace

LowRankAdapter::LowRankAdapter(const Model& base, Size rank, std::uint64_t seed, const Ids& tokens)
    : base_(base.parameters()), parameters_(mix(seed, "lora")) {
    require(rank > 0, "an adapter needs a rank of at least 1");
    for (const auto& [name, weight] : base_.all()) {
        const bool in_layer = name.find("_attention.") != std::string::npos ||
                              name.find("feed_forward.") != std::string::npos;
        if (in_layer && base_.updates().contains(name)) {
            require(!*base_.updates().at(name), "this model has an adapter already");
            attach(name.substr(0, name.rfind('.')), weight, rank);
        }
    }
    require(!updates_.empty(), "this model has no attention or feed-forward layer to adapt");
    if (!tokens.empty()) {
        attach_to_rows(tokens);
    }
}

/// This update's A does not learn. Its column k is 1 for token k and 0 elsewhere, so row k of B is
/// added to that token's row.
void LowRankAdapter::attach_to_rows(const Ids& tokens) {
    const Tensor table = base_.find("embedding.table");
    Matrix a = zeros(table.rows(), tokens.size());
    for (Size k = 0; k < tokens.size(); ++k) {
        a(tokens[k], k) = 1;
    }
    const Tensor b = parameters_.add("embedding.lora_b", zeros(tokens.size(), table.columns()),
                                     TensorRole::table);
    updates_.push_back({"embedding", Tensor(a, TensorRole::constant), b});
    *base_.updates().at("embedding.table") = updates_.back();
}

void LowRankAdapter::attach(const std::string& layer, const Tensor& weight, Size rank) {
    const Size in = weight.rows();
    const Matrix start = random_uniform(in, rank, 1 / std::sqrt(in), parameters_.random());
    const Tensor a = parameters_.add(layer + ".lora_a", start, TensorRole::matrix);
    const Tensor b =
        parameters_.add(layer + ".lora_b", zeros(rank, weight.columns()), TensorRole::matrix);
    updates_.push_back({layer, a, b});
    *base_.updates().at(layer + ".weight") = updates_.back();
}

void LowRankAdapter::merge() {
    for (auto& [layer, a, b] : updates_) {
        Tensor weight = base_.find(weight_name(layer));
        weight.add_product(a.value(), b.value());
        b.mutable_value().fill(0);
    }
}

LowRankAdapter::~LowRankAdapter() {
    for (const LowRankUpdate& update : updates_) {
        base_.updates()[weight_name(update.layer)]->reset();
    }
}

}  // namespace clearhead
