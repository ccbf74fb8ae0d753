#include "clearhead/models/stack.hpp"

#include <cmath>

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/unembed.hpp"

namespace clearhead {

OutputLayer::OutputLayer(const Parameters& parameters, const LayerShape& shape)
    : projection(parameters.with_biases(shape.biases) / "projection", shape.d_model, shape.d_model),
      activation(activation_of({.activation = shape.activation})),
      norm(norm_for(parameters / "norm", shape)) {}

Stack::Stack(const Parameters& parameters, const StackConfig& config)
    : embedding(parameters / "embedding", config.vocabulary, config.layer.d_model),
      positions(parameters / "positions", config.positions, config.max_length, config.layer.d_model,
                SinusoidLayout::interleaved, config.embedding_scale),
      encoder(parameters / "stack", config.layer, config.layers),
      generator(config.classes == 0
                    ? Generator(embedding)
                    : Generator(parameters.with_biases(config.layer.biases) / "generator",
                                config.layer.d_model, config.classes)),
      table_update(std::make_shared<std::optional<LowRankUpdate>>()) {
    parameters.updates().emplace(parameters.prefix() + "embedding.table", table_update);
    embedding.scale = static_cast<Real>(config.embedding_scale);
    set_up_self_attention(encoder, parameters / "stack", config);
    if (config.input_norm) {
        input_norm = norm_for(parameters / "input_norm", config.layer);
    }
    if (config.output_layer) {
        output_layer.emplace(parameters / "output_layer", config.layer);
    }
}

Tensor Stack::inputs(const Ids& ids, const std::vector<Size>& places) const {
    Tensor x = embedding(ids);
    if (const std::optional<LowRankUpdate>& update = *table_update) {  // the table is E + A B
        const Real scale = embedding.scale == 0 ? std::sqrt(x.columns()) : embedding.scale;
        const Tensor a(scale * pick_rows(update->a.value(), ids), TensorRole::constant);
        x = x + linear(a, update->b, Tensor(zeros(1, x.columns()), TensorRole::constant));
    }
    x = positions(x, places);
    return input_norm ? (*input_norm)(x) : x;
}

Tensor Stack::outputs(const Tensor& states) const {
    const Tensor x = output_layer ? (*output_layer)(states) : states;
    const std::optional<LowRankUpdate>& update = *table_update;
    if (update && std::holds_alternative<Embedding>(generator.weights)) {
        return generator(x) + unembed(unembed(x, update->b), update->a);  // x (E + A B)ᵀ
    }
    return generator(x);
}

Tensor Stack::operator()(const Sentences& input, const Mask& mask, const Noise& noise,
                         AttentionLog* log) const {
    return outputs(states(input, mask, noise, log));
}

Tensor Stack::states(const Sentences& input, const Mask& mask, const Noise& noise,
                     AttentionLog* log) const {
    return states(input, {input.packing(), input.packing(), mask, log}, noise);
}

Tensor Stack::states(const Sentences& input, const Scope& scope, const Noise& noise) const {
    Dropout dropout(noise, input.packing());
    const Tensor x = inputs(input.ids(), query_positions(scope));
    return encoder(dropout(x), scope, dropout);
}

}  // namespace clearhead
