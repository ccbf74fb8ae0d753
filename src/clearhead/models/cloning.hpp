/// @file
/// Building a model round weights that exist already.
#pragma once

#include "clearhead/layers/parameters.hpp"

namespace clearhead::detail {

/// A model whose matrices hold anything, and take no memory until they are written to.
template <typename Kind, typename Config>
Kind unfilled_model(const Config& config) {
    const Parameters parameters;
    parameters.random() = Random::idle();
    Kind model(config, parameters);
    parameters.random() = Random(1);  // for any weights that are added later
    return model;
}

/// A new model of the same shape, holding copies of the weights.
template <typename Kind>
Kind with_same_weights(const Kind& model) {
    auto twin = unfilled_model<Kind>(model.config());
    for (Parameter weight : twin.parameters().all()) {
        weight.tensor.copy_from(model.parameters().find(weight.name));
    }
    return twin;
}

/// Gives a stack's twin whatever may have been changed by hand. It keeps its own learned bias.
template <typename Layers>
void copy_changes(const Layers& stack, Layers& twin) {
    for (Size i = 0; i < stack.layers.size(); ++i) {
        const auto& from = stack.layers[i];
        auto& to = twin.layers.at(i);
        auto positions = from.self_attention.positions;
        if (positions.bias && positions.bias->role() == TensorRole::table) {
            positions.bias = to.self_attention.positions.bias;
        }
        to.self_attention.positions = positions;
        to.self_attention.mechanism = from.self_attention.mechanism;
        to.feed_forward.activation = from.feed_forward.activation;
        if constexpr (requires { from.cross_attention; }) {
            to.cross_attention.mechanism = from.cross_attention.mechanism;
        }
    }
}

/// An EncoderOnly's or a DecoderOnly's clone().
template <typename Kind>
Kind single_stack_clone(const Kind& model) {
    Kind twin = with_same_weights(model);
    twin.stack.embedding.scale = model.stack.embedding.scale;
    twin.stack.positions.table = model.stack.positions.table;
    copy_changes(model.stack.encoder, twin.stack.encoder);
    return twin;
}

}  // namespace clearhead::detail
