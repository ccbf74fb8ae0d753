#include <algorithm>

#include "clearhead/formats/import/families.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

/// Their RoPE turns a head's column i with column i + d_k / 2, and ours turns neighbours. The same
/// shuffle of W^Q's and W^K's columns changes no dot product, and brings the pairs together.
Change paired(Size d_k) {
    return [d_k](const Matrix& theirs) {
        require(columns(theirs) % d_k == 0, "its heads should be {} wide", d_k);
        Matrix ours = unfilled(rows(theirs), columns(theirs));
        for (Size head = 0; head < ours.size(); head += d_k) {
            for (Size i = 0; i < d_k / 2; ++i) {
                ours.flat(head + 2 * i) = theirs.flat(head + i);
                ours.flat(head + 2 * i + 1) = theirs.flat(head + i + d_k / 2);
            }
        }
        return ours;
    };
}

double rope_base(const TheirConfig& c) {
    c.expect("partial_rotary_factor", 1);
    const char* key = c.entry("rope_scaling").empty() ? "rope_parameters" : "rope_scaling";
    const TheirConfig rope = c.part(key);  // the first is its name in transformers 5
    const std::string type = rope.text("rope_type", rope.text("type", "default"));
    require(type == "default", "Clearhead does not implement RoPE scaling: {} has rope_type = {}",
            key, type);
    rope.expect("partial_rotary_factor", 1);
    return rope.number("rope_theta", c.number("rope_theta", 10000));
}

StackConfig llama_shape(const TheirConfig& c, bool own_head) {
    c.expect("attention_bias", false);
    c.expect("mlp_bias", false);
    const Size vocabulary = c.whole("vocab_size", 32000);
    return {.vocabulary = vocabulary,
            .classes = own_head ? vocabulary : 0,
            .layers = c.whole("num_hidden_layers", 32),
            .layer = {.d_model = c.whole("hidden_size", 4096),
                      .heads = c.whole("num_attention_heads", 32),
                      .d_k = c.whole("head_dim", 0),
                      .d_v = c.whole("head_dim", 0),
                      .d_ff = c.whole("intermediate_size", 11008),
                      .norm = Norm::pre,
                      .norm_epsilon = c.number("rms_norm_eps", 1e-6),
                      .activation = activation_called(c.text("hidden_act", "silu"), "hidden_act"),
                      .biases = false,
                      .rope_base = rope_base(c),
                      .norm_kind = NormKind::rms,
                      .gated = true,
                      .kv_heads = c.whole("num_key_value_heads", 0)},
            .positions = PositionScheme::rope,
            .max_length = std::min<Size>(c.whole("max_position_embeddings", 2048), 16384),
            .embedding_scale = 1,
            .ids = decoder_ids(c, vocabulary, 1, 2),
            .has_start = false};
}

}  // namespace

Import import_llama(const TheirConfig& config, TheirWeights& tensors) {
    const StackConfig shape = llama_shape(config, has_own_head(config, tensors, false));
    const Change pairs = paired(checked(shape).layer.key_width());
    const std::vector<Origin> origins{
        {"embedding", "embed_tokens"},
        {"stack.N.self_attention_norm", "layers.N.input_layernorm"},
        {"stack.N.self_attention.w_q", "layers.N.self_attn.q_proj", pairs},
        {"stack.N.self_attention.w_k", "layers.N.self_attn.k_proj", pairs},
        {"stack.N.self_attention.w_v", "layers.N.self_attn.v_proj"},
        {"stack.N.self_attention.w_o", "layers.N.self_attn.o_proj"},
        {"stack.N.feed_forward_norm", "layers.N.post_attention_layernorm"},
        {"stack.N.feed_forward.expand", "layers.N.mlp.gate_proj", {}, "layers.N.mlp.up_proj"},
        {"stack.N.feed_forward.contract", "layers.N.mlp.down_proj"},
        {"stack.final_norm", "norm"},
        {"generator", "lm_head"}};
    return {Architecture::decoder_only, shape, {origins, {"rotary_emb.inv_freq"}}};
}

}  // namespace clearhead::detail
