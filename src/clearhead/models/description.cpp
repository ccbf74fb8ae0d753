#include "clearhead/models/description.hpp"

#include <algorithm>
#include <tuple>

#include "clearhead/models/cloning.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

constexpr const char* unsaveable =
    "cannot save a model whose {} has been replaced by one that no setting describes, for it would "
    "come back as another; put the model's own back first";

template <typename Config>
Config completed(Config config, const Encoder& encoder) {
    LayerShape& layer = config.layer;
    layer.d_k = layer.key_width();
    layer.d_v = layer.value_width();
    std::tie(layer.performer_features, layer.performer_seed) =
        encoder.layers.at(0).self_attention.mechanism.settings.value_or(AttentionMechanism::exact);
    require(layer.feed_forward == nullptr,
            "a model's folder cannot describe a feed-forward sub-layer of your own; use "
            "save_weights() and load_weights()");
    return checked(config);
}

/// A learned table counts by its shape alone.
bool same_table(const std::optional<Tensor>& a, const std::optional<Tensor>& b) {
    if (!a || !b) {
        return !a && !b;
    }
    return a->role() == b->role() && a->value().shape() == b->value().shape() &&
           (a->role() != TensorRole::constant ||
            std::ranges::equal(a->value().storage(), b->value().storage()));
}

template <typename Config, typename Layers>
void require_described(const Config& config, const Layers& stack) {
    const AttentionPositions expected =
        attention_positions(Parameters(), config.positions, config.layer, config.max_length);
    const AttentionMechanism::Settings settings{config.layer.performer_features,
                                                config.layer.performer_seed};
    for (const auto& layer : stack.layers) {
        const auto& [rope, bias, gain] = layer.self_attention.positions;
        require(same_table(rope, expected.rope) && same_table(bias, expected.bias) &&
                    gain == expected.gain,
                unsaveable, "position scheme");
        bool same = layer.self_attention.mechanism.settings == settings;
        if constexpr (requires { layer.cross_attention; }) {
            same = same && layer.cross_attention.mechanism.settings == AttentionMechanism::exact;
        }
        require(same, unsaveable, "attention mechanism");
        require(layer.feed_forward.activation == activation_of(config.layer), unsaveable,
                "activation");
    }
}

template <typename Config>
void require_described(const Config& config, const InputPositions& positions,
                       SinusoidLayout layout) {
    require(config.positions != PositionScheme::sinusoidal ||
                std::ranges::equal(
                    sinusoids(rows(positions.table), config.layer.d_model, layout).storage(),
                    positions.table.storage()),
            unsaveable, "table of positions");
}

template <typename Config>
void require_described(const Config& config, const Embedding& embedding) {
    require(embedding.scale == static_cast<Real>(config.embedding_scale), unsaveable,
            "embedding scale");
}

/// A folder is opened by building its config's model, which must have a place for every weight.
template <typename Kind>
void require_usual_weights(const auto& model) {
    const std::vector<Parameter> usual =
        detail::unfilled_model<Kind>(model.config()).parameters().all();
    for (const Parameter& weight : model.parameters().all()) {
        require(std::ranges::find(usual, weight.name, &Parameter::name) != usual.end(),
                "cannot save the weight {} in a model's folder, since no setting describes it; use "
                "save_weights() and load_weights()",
                weight.name);
    }
}

}  // namespace

ModelConfig description_of(const Transformer& model) {
    require_usual_weights<Transformer>(model);
    ModelConfig config = completed(model.config(), model.encoder);
    require_described(config, model.source_embedding);
    require_described(config, model.target_embedding);
    require_described(config, model.encoder);
    require_described(config, model.decoder);
    require_described(config, model.positions, config.sinusoids);
    return config;
}

StackConfig description_of(const SingleStack& model) {
    require_usual_weights<DecoderOnly>(model);
    StackConfig config = completed(model.config(), model.stack.encoder);
    require_described(config, model.stack.embedding);
    require_described(config, model.stack.encoder);
    require_described(config, model.stack.positions, SinusoidLayout::interleaved);
    return config;
}

}  // namespace clearhead
