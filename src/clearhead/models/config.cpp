#include "clearhead/models/config.hpp"

#include <algorithm>

#include "clearhead/models/choices.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

template <typename Config>
ModelSize size_of(const Config& config, double table_rows, double attentions,
                  double feed_forwards) {
    const LayerShape& layer = config.layer;
    const auto d_k = static_cast<double>(layer.key_width());
    const auto length = static_cast<double>(config.max_length);
    // Every large matrix has d_model on one side, so we add up the other sides.
    const double sides =
        table_rows + (config.positions == PositionScheme::learned ? length : 0) +
        attentions * (layer.heads + layer.shared_heads()) * (d_k + layer.value_width()) +
        feed_forwards * std::max<Size>(layer.experts, 1) * (layer.gated ? 3 : 2) * layer.d_ff;
    const double angles = config.positions == PositionScheme::rope ? 2 * length : 0;
    return {.weights = sides * layer.d_model,
            .tables = length * layer.d_model + (angles + layer.performer_features) * d_k};
}

template <typename Config>
void check(Config config) {
    for (const Setting& setting : settings_of(config)) {
        setting.set(setting.get());  // which refuses a value that is out of range
    }
    const LayerShape& layer = config.layer;
    require(config.positions != PositionScheme::rope || layer.key_width() % 2 == 0,
            "rope turns pairs, so d_k must be even, not {}", layer.key_width());
    require(layer.performer_features == 0 || (config.positions != PositionScheme::relative &&
                                              config.positions != PositionScheme::alibi),
            "a Performer never forms the scores, so {} positions cannot add a bias to them",
            position_choices.name(config.positions));
    require(layer.experts == 0 || layer.active_experts <= layer.experts,
            "active_experts cannot be {}, since there are only {} experts", layer.active_experts,
            layer.experts);
    for (const TokenId id : {config.ids.start, config.ids.pad}) {  // the end need never come
        // A classifier may have fewer symbols than our special tokens, which it never meets.
        require(id < std::max(config.vocabulary, special_tokens),
                "the special token {} is not in a vocabulary of {}", id, config.vocabulary);
    }
    const auto [weights, tables] = size_of(config);
    const double bits =
        config.weight_bits < 16 ? config.weight_bits + 1.0 : config.weight_bits;  // with scales
    const double limit = parameter_limit * 32 / bits;
    require(
        weights + tables * 32 / bits <= limit,
        "this model would hold about {:.0f} million numbers, and the limit is {:.0f} million{}",
        (weights + tables) / 1e6, limit / 1e6,
        config.weight_bits < 32 ? fmt::format(" in {} bits; see --bits", config.weight_bits) : "");
}

}  // namespace

SpecialIds StackConfig::output_ids() const {
    SpecialIds answers = ids;
    answers.has_pad = ids.has_pad && classes == 0;
    return answers;
}

ModelSize size_of(const ModelConfig& config) {
    const auto layers = static_cast<double>(config.encoder_layers + config.decoder_layers);
    return size_of(config, (config.tied ? 1.0 : 3.0) * config.vocabulary,
                   layers + config.decoder_layers, layers);
}

ModelSize size_of(const StackConfig& config) {
    return size_of(config, config.vocabulary + config.classes, config.layers, config.layers);
}

const ModelConfig& checked(const ModelConfig& config) {
    check(config);
    return config;
}

const StackConfig& checked(const StackConfig& config) {
    check(config);
    return config;
}

}  // namespace clearhead
