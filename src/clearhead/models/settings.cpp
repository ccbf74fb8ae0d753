#include "clearhead/models/settings.hpp"

#include <type_traits>

#include "clearhead/models/choices.hpp"

namespace clearhead {
namespace {

using namespace setting;

constexpr Size most_tokens = 1000000;
constexpr Size most_layers = 256;
constexpr Size widest = 65536;

/// Our tokenisers number their special tokens themselves, so a run cannot choose these.
Setting not_in_recipe(Setting setting) {
    setting.in_recipe = false;
    return setting;
}

/// Adds what all architectures have.
template <typename Config>
std::vector<Setting> with_shared(Config& m, std::vector<Setting> settings) {
    LayerShape& l = m.layer;
    Setting positions =
        choice("positions", m.positions, position_choices, "How the model learns of word order");
    positions.implied = std::is_same_v<Config, ModelConfig> ? "sinusoidal" : "";
    settings.insert(
        settings.end(),
        {
            whole("d_model", l.d_model, "Width of a token's vector", 1, widest),
            whole("heads", l.heads, "Attention heads", 1, 1024),
            whole("d_k", l.d_k, "Width of a head's queries and keys; 0 for d_model / heads", 0,
                  widest),
            whole("d_v", l.d_v, "Width of a head's values; 0 for d_model / heads", 0, widest),
            whole("d_ff", l.d_ff, "Width inside the feed-forward network", 1, widest),
            choice("norm", l.norm, norm_choices, "Where the layer norms stand"),
            positions,
            whole("max_length", m.max_length, "The most tokens in a sentence", 2, 16384),

            since(2, "1e-05",
                  number("norm_epsilon", l.norm_epsilon, "Added to a norm's variance",
                         "from 1e-15 to 1", [](double x) { return x >= 1e-15 && x <= 1; })),
            since(2, "relu",
                  choice("activation", l.activation, activation_choices,
                         "Inside the feed-forward network")),
            since(2, "false",
                  truth("gated", l.gated,
                        "The activation multiplies a second projection; SwiGLU with silu")),
            since(2, "layer",
                  choice("norm_kind", l.norm_kind, norm_kind_choices, "Layer norm or RMSNorm")),
            since(2, "0",
                  whole("kv_heads", l.kv_heads, "Heads of keys and values; 0 for one for each head",
                        0, 1024)),
            since(2, "16",
                  whole("relative_reach", l.relative_reach,
                        "The farthest offset that a relative bias tells apart", 1, 16384)),
            since(2, "true", truth("biases", l.biases, "Biases in the projections and the norms")),
            since(2, "0",
                  number("embedding_scale", m.embedding_scale,
                         "Multiplies the embeddings; 0 for the root of d_model", "from 0 to 10000",
                         [](double x) { return x >= 0 && x <= 1e4; })),
            since(2, "10000",
                  number("rope_base", l.rope_base, "Decides RoPE's slowest frequency", "1 or more",
                         [](double x) { return x >= 1; })),
            since(2, "0",
                  whole("performer_features", l.performer_features,
                        "Self-attention is a Performer with so many; 0 for exact", 0, widest)),
            since(2, "1",
                  whole("performer_seed", l.performer_seed, "Decides the Performer's directions", 0,
                        ~Size{0} / 2)),
            since(3, "0",
                  whole("experts", l.experts,
                        "Feed-forward networks that a router chooses among; 0 for no router", 0,
                        256)),
            since(3, "2",
                  whole("active_experts", l.active_experts, "How many of them each token goes to",
                        1, 256)),
            since(3, "false",
                  truth("head_norm", l.head_norm, "An RMSNorm on each head's queries and keys")),
            since(
                3, "1",
                number("rope_stretch", l.rope_stretch, "Slows RoPE's slowest waves, as in Llama 3",
                       "1 or more", [](double x) { return x >= 1; })),
            since(3, "8192",
                  whole("rope_context", l.rope_context,
                        "The length that decides which waves those are", 1)),
            since(2, "2",
                  not_in_recipe(whole("start_id", m.ids.start, "The decoder's first input"))),
            since(2, "3", not_in_recipe(whole("end_id", m.ids.end, "Closes an output"))),
            since(2, "0", not_in_recipe(whole("pad_id", m.ids.pad, "A target that costs no loss"))),
            since(2, "true",
                  not_in_recipe(truth("has_pad", m.ids.has_pad, "Whether there is one"))),
        });
    return settings;
}

}  // namespace

std::vector<Setting> settings_of(ModelConfig& m) {
    return with_shared(
        m,
        {
            whole("vocabulary", m.vocabulary, "The most tokens, for both languages together",
                  special_tokens, most_tokens),
            whole("encoder_layers", m.encoder_layers, "Depth of the encoder", 1, most_layers),
            whole("decoder_layers", m.decoder_layers, "Depth of the decoder", 1, most_layers),
            truth("tied", m.tied, "One table for both inputs and the output"),
            choice("sinusoids", m.sinusoids, sinusoid_choices, "Layout of the position encoding"),
        });
}

std::vector<Setting> settings_of(StackConfig& m) {
    return with_shared(
        m,
        {
            whole("vocabulary", m.vocabulary, "How many input tokens there are", 1, most_tokens),
            whole("classes", m.classes, "How many answers; 0 to answer with tokens", 0,
                  most_tokens),
            whole("layers", m.layers, "The depth", 1, most_layers),
            since(2, "true", truth("has_start", m.has_start, "A text opens with the start token")),
            since(2, "false", truth("input_norm", m.input_norm, "A norm before the first layer")),
            since(
                2, "false",
                truth("output_layer", m.output_layer, "One more projection before the generator")),
        });
}

Setting lora_setting(Size& rank) {
    return since(2, "0",
                 whole("lora", rank, "With --init, learn only an adapter of this rank; 0 for none",
                       0, 1024));
}

}  // namespace clearhead
