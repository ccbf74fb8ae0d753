#include <algorithm>
#include <cmath>

#include "clearhead/formats/import/families.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

/// Their RoPE turns a head's column i with column i + d_k / 2, and ours turns neighbours. The same
/// shuffle of W^Q's and W^K's columns changes no dot product, and brings the pairs together.
Change paired(Size d_k) {
    return [d_k](const Matrix& theirs) {
        require(d_k > 0 && columns(theirs) % d_k == 0, "its heads should be {} wide", d_k);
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

void read_rope(const TheirConfig& c, LayerShape& layer) {
    c.expect("partial_rotary_factor", 1);
    const char* key = c.entry("rope_scaling").empty() ? "rope_parameters" : "rope_scaling";
    const TheirConfig rope = c.part(key);  // the first is its name in transformers 5
    const std::string type = rope.text("rope_type", rope.text("type", "default"));
    require(type == "default" || type == "llama3",
            "Clearhead does not implement this RoPE scaling: {} has rope_type = {}", key, type);
    rope.expect("partial_rotary_factor", 1);
    layer.rope_base = rope.number("rope_theta", c.number("rope_theta", 10000));
    if (type == "llama3") {
        rope.expect("low_freq_factor", 1);
        rope.expect("high_freq_factor", 4);
        layer.rope_stretch = rope.number("factor", 8);
        layer.rope_context = rope.whole("original_max_position_embeddings",
                                        c.whole("max_position_embeddings", 2048));
    }
}

StackConfig llama_shape(const TheirConfig& c, bool own_head) {
    c.expect("attention_bias", false);
    c.expect("mlp_bias", false);
    const Size vocabulary = c.whole("vocab_size", 32000);
    StackConfig shape{
        .vocabulary = vocabulary,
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
                  .norm_kind = NormKind::rms,
                  .gated = true,
                  .kv_heads = c.whole("num_key_value_heads", 0)},
        .positions = PositionScheme::rope,
        .max_length = std::min<Size>(c.whole("max_position_embeddings", 2048), 16384),
        .embedding_scale = 1,
        .ids = decoder_ids(c, vocabulary, 1, 2),
        .has_start = false};
    read_rope(c, shape.layer);
    return shape;
}

/// A Llama's table, after the rows in which a relative differs from it.
Import like_llama(const StackConfig& shape, std::vector<Origin> origins) {
    const Change pairs = paired(shape.layer.key_width());
    origins.insert(
        origins.end(),
        {{"embedding", "embed_tokens"},
         {"stack.N.self_attention_norm", "layers.N.input_layernorm"},
         {"stack.N.self_attention.w_q", "layers.N.self_attn.q_proj", pairs},
         {"stack.N.self_attention.w_k", "layers.N.self_attn.k_proj", pairs},
         {"stack.N.self_attention.w_v", "layers.N.self_attn.v_proj"},
         {"stack.N.self_attention.w_o", "layers.N.self_attn.o_proj"},
         {"stack.N.feed_forward_norm", "layers.N.post_attention_layernorm"},
         {"stack.N.feed_forward.expand", "layers.N.mlp.gate_proj", {}, "layers.N.mlp.up_proj"},
         {"stack.N.feed_forward.contract", "layers.N.mlp.down_proj"},
         {"stack.final_norm", "norm"},
         {"generator", "lm_head"}});
    return {Architecture::decoder_only, shape, {origins, {"rotary_emb.inv_freq"}}};
}

}  // namespace

Import import_llama(const TheirConfig& config, TheirWeights& tensors) {
    return like_llama(llama_shape(config, has_own_head(config, tensors, false)), {});
}

/// Only W^Q, W^K and W^V have biases, so the others are zeros.
Import import_qwen2(const TheirConfig& config, TheirWeights& tensors) {
    StackConfig shape = llama_shape(config, has_own_head(config, tensors, false));
    shape.layer.biases = true;
    shape.ids = decoder_ids(config, shape.vocabulary, 0, shape.vocabulary);
    return like_llama(shape, {{"stack.N.self_attention.w_o.bias", ""},
                              {"stack.N.feed_forward.expand.bias", ""},
                              {"stack.N.feed_forward.contract.bias", ""},
                              {"generator.bias", ""}});
}

/// Each head's queries and keys have a norm, whose gain is shuffled as their columns are.
Import import_qwen3(const TheirConfig& config, TheirWeights& tensors) {
    StackConfig shape = llama_shape(config, has_own_head(config, tensors, false));
    shape.layer.d_k = shape.layer.d_v = config.whole("head_dim", 128);
    shape.layer.head_norm = true;
    shape.ids = decoder_ids(config, shape.vocabulary, 0, shape.vocabulary);
    const Change pairs = paired(shape.layer.key_width());
    return like_llama(shape,
                      {{"stack.N.self_attention.q_norm", "layers.N.self_attn.q_norm", pairs},
                       {"stack.N.self_attention.k_norm", "layers.N.self_attn.k_norm", pairs}});
}

/// It multiplies each sub-layer's output by a factor. We divide the whole residual stream by that
/// factor instead, which a norm ignores but for its ε, and so the weights keep their bits.
Import import_granite_moe(const TheirConfig& config, TheirWeights& tensors) {
    StackConfig shape = llama_shape(config, has_own_head(config, tensors, false));
    LayerShape& layer = shape.layer;
    layer.experts = config.whole("num_local_experts", 8);
    layer.active_experts = config.whole("num_experts_per_tok", 2);
    const double residual = config.number("residual_multiplier", 1);
    require(residual > 0 && layer.experts > 0,
            "residual_multiplier and num_local_experts must be above 0");
    shape.embedding_scale = config.number("embedding_multiplier", 1) / residual;
    layer.norm_epsilon /= residual * residual;
    const Change queries = [pairs = paired(layer.key_width()),
                            scale = multiplied(config.number("attention_multiplier", 1) *
                                               std::sqrt(layer.key_width()))](const Matrix& m) {
        return scale(pairs(m));
    };
    return like_llama(
        shape,
        {{"stack.N.self_attention.w_q", "layers.N.self_attn.q_proj", queries},
         {"stack.N.feed_forward.router", "layers.N.block_sparse_moe.router.layer"},
         {"stack.N.feed_forward.expert.N.expand", "layers.N.block_sparse_moe.input_linear"},
         {"stack.N.feed_forward.expert.N.contract", "layers.N.block_sparse_moe.output_linear"},
         {"stack.final_norm", "norm", multiplied(1 / config.number("logits_scaling", 1))}});
}

}  // namespace clearhead::detail
