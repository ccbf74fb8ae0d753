#include "clearhead/formats/pytorch.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clearhead/models/choices.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

void require_even_share(std::string_view setting, Size width, const LayerShape& layer) {
    require(layer.heads * width == layer.d_model,
            "cannot export a model with {} = {}: in torch.nn.Transformer it is always d_model / "
            "heads, here {} / {}",
            setting, width, layer.d_model, layer.heads);
}

void require_expressible(ModelConfig config) {
    for (const Setting& setting : settings_of(config)) {
        require(setting.format == 1 || !setting.is_written(),
                "cannot export a model with {} = {}: in torch.nn.Transformer it is always {}",
                setting.name, setting.get(), setting.implied);
    }
    require_even_share("d_k", config.layer.key_width(), config.layer);
    require_even_share("d_v", config.layer.value_width(), config.layer);
    require(config.layer.norm != Norm::none,
            "cannot export a model with norm = none: torch.nn.Transformer always has layer norms");
    // Positions are not among the weights, so a reader would add the paper's and never notice.
    constexpr std::string_view reason =
        "a program that reads an export adds the paper's interleaved sinusoids";
    require(config.positions == PositionScheme::sinusoidal,
            "cannot export a model with positions = {}: {}",
            position_choices.name(config.positions), reason);
    require(config.sinusoids == SinusoidLayout::interleaved,
            "cannot export a model with sinusoids = {}: {}",
            sinusoid_choices.name(config.sinusoids), reason);
}

void add_vector(TensorFile& file, const std::string& name, Matrix numbers) {
    file.tensors[name] = std::move(numbers);
    file.vectors.insert(name);
}

/// PyTorch's weights are [out, in]. Several projections of one shape go one under another.
void add_linear(TensorFile& file, const std::string& prefix, const std::vector<Linear>& parts) {
    const Size in = parts.front().weight.rows();
    const Size out = parts.front().weight.columns();
    Matrix weight = unfilled(parts.size() * out, in);
    Matrix bias = unfilled(1, parts.size() * out);
    for (Size i = 0; i < parts.size(); ++i) {
        paste(weight, transposed(parts[i].weight.value()).copy(), i * out, 0);
        paste(bias, parts[i].bias.value(), 0, i * out);
    }
    file.tensors[prefix + "weight"] = std::move(weight);
    add_vector(file, prefix + "bias", std::move(bias));
}

void add_norm(TensorFile& file, const std::string& prefix, const std::optional<LayerNorm>& norm) {
    if (norm) {
        add_vector(file, prefix + "weight", norm->gain.value());
        add_vector(file, prefix + "bias", norm->bias.value());
    }
}

void add_attention(TensorFile& file, const std::string& prefix, const MultiHeadAttention& layer) {
    require(layer.mechanism.settings == AttentionMechanism::exact && !layer.positions.rope &&
                !layer.positions.bias,
            "cannot export a model whose attention mechanism has been replaced: "
            "torch.nn.Transformer has only softmax attention");
    add_linear(file, prefix + "in_proj_", {layer.w_q, layer.w_k, layer.w_v});
    add_linear(file, prefix + "out_proj.", {layer.w_o});
}

void add_feed_forward(TensorFile& file, const std::string& prefix, const AnyFeedForward& layer) {
    require(!layer.own, "cannot export a feed-forward sub-layer of your own");
    add_linear(file, prefix + "linear1.", {layer.expand});
    add_linear(file, prefix + "linear2.", {layer.contract});
}

void add_layer(TensorFile& file, const std::string& prefix, const EncoderLayer& layer) {
    add_attention(file, prefix + "self_attn.", layer.self_attention);
    add_norm(file, prefix + "norm1.", layer.around_self_attention.norm);
    add_feed_forward(file, prefix, layer.feed_forward);
    add_norm(file, prefix + "norm2.", layer.around_feed_forward.norm);
}

void add_layer(TensorFile& file, const std::string& prefix, const DecoderLayer& layer) {
    add_attention(file, prefix + "self_attn.", layer.self_attention);
    add_norm(file, prefix + "norm1.", layer.around_self_attention.norm);
    add_attention(file, prefix + "multihead_attn.", layer.cross_attention);
    add_norm(file, prefix + "norm2.", layer.around_cross_attention.norm);
    add_feed_forward(file, prefix, layer.feed_forward);
    add_norm(file, prefix + "norm3.", layer.around_feed_forward.norm);
}

template <typename Layers>
void add_stack(TensorFile& file, const std::string& prefix, const Layers& stack) {
    for (Size i = 0; i < stack.layers.size(); ++i) {
        add_layer(file, fmt::format("{}layers.{}.", prefix, i), stack.layers[i]);
    }
    add_norm(file, prefix + "norm.", stack.final_norm);
}

void add_generator(TensorFile& file, const Generator& generator) {
    if (const auto* tied = std::get_if<Embedding>(&generator.weights)) {
        file.tensors["generator.weight"] = tied->table.value();  // already [out, in]
        add_vector(file, "generator.bias", zeros(1, tied->table.rows()));
    } else {
        add_linear(file, "generator.", {std::get<Linear>(generator.weights)});
    }
}

std::map<std::string, std::string> metadata_of(const ModelConfig& config) {
    std::map<std::string, std::string> metadata = {
        {"d_model", std::to_string(config.layer.d_model)},
        {"heads", std::to_string(config.layer.heads)},
        {"encoder_layers", std::to_string(config.encoder_layers)},
        {"decoder_layers", std::to_string(config.decoder_layers)},
        {"d_ff", std::to_string(config.layer.d_ff)},
        {"norm", std::string(norm_choices.name(config.layer.norm))}};
    if (config.encoder_layers == config.decoder_layers) {  // otherwise no one number is true
        metadata["layers"] = std::to_string(config.encoder_layers);
    }
    return metadata;
}

}  // namespace

TensorFile pytorch_weights(const Transformer& model) {
    require_expressible(model.config());
    TensorFile file{.metadata = metadata_of(model.config())};
    file.tensors["source_embedding.weight"] = model.source_embedding.table.value();
    file.tensors["target_embedding.weight"] = model.target_embedding.table.value();
    add_stack(file, "transformer.encoder.", model.encoder);
    add_stack(file, "transformer.decoder.", model.decoder);
    add_generator(file, model.generator);
    return file;
}

}  // namespace clearhead
