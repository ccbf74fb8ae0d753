#include "clearhead/models/description.hpp"

#include <algorithm>

#include "clearhead/layers/mechanisms.hpp"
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
    const PerformerAttention* plugged = performer_in(encoder.layers.at(0).self_attention.mechanism);
    layer.performer_features = plugged != nullptr ? plugged->directions.rows() : 0;
    layer.performer_seed = plugged != nullptr ? static_cast<Size>(plugged->seed) : 1;
    return checked(config);
}

template <typename Config, typename Layers>
void require_described(const Config& config, const Layers& stack) {
    const AttentionMechanism expected =
        self_attention_for(Parameters(), config.positions, config.layer, config.max_length);
    for (const auto& layer : stack.layers) {
        bool same = same_mechanism(layer.self_attention.mechanism, expected);
        if constexpr (requires { layer.cross_attention; }) {
            same = same && same_mechanism(layer.cross_attention.mechanism, packed_attention);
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
void require_usual_weights(const Kind& model) {
    const std::vector<Parameter> usual =
        detail::unfilled_model<Kind>(model.config()).parameters().all();
    for (const Parameter& weight : model.parameters().all()) {
        require(std::ranges::find(usual, weight.name, &Parameter::name) != usual.end(),
                "cannot save the weight {} in a model's folder, since no setting describes it; use "
                "save_weights() and load_weights()",
                weight.name);
    }
}

StackConfig described(const StackConfig& given, const Stack& stack) {
    const StackConfig config = completed(given, stack.encoder);
    require_described(config, stack.embedding);
    require_described(config, stack.encoder);
    require_described(config, stack.positions, SinusoidLayout::interleaved);
    return config;
}

}  // namespace

ModelConfig description_of(const Transformer& model) {
    require_usual_weights(model);
    const ModelConfig config = completed(model.config(), model.encoder);
    require_described(config, model.source_embedding);
    require_described(config, model.target_embedding);
    require_described(config, model.encoder);
    require_described(config, model.decoder);
    require_described(config, model.positions, config.sinusoids);
    return config;
}

StackConfig description_of(const EncoderOnly& model) {
    require_usual_weights(model);
    return described(model.config(), model.stack);
}

StackConfig description_of(const DecoderOnly& model) {
    require_usual_weights(model);
    return described(model.config(), model.stack);
}

}  // namespace clearhead
