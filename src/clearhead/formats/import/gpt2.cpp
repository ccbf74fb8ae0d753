#include "clearhead/formats/import/families.hpp"
#include "clearhead/ops/heads.hpp"

namespace clearhead::detail {
namespace {

/// W^Q, W^K and W^V are stored side by side, as one matrix.
Change third(Size which) {
    return [which](const Matrix& fused) { return head_columns(fused, which, 3).copy(); };
}

/// Four of its keys also go by the names that other families use, which then overrule them.
StackConfig gpt2_shape(const TheirConfig& c, bool own_head) {
    c.expect("scale_attn_weights", true);
    c.expect("scale_attn_by_inverse_layer_idx", false);
    c.expect("add_cross_attention", false);
    const Size vocabulary = c.whole("vocab_size", 50257);
    const Size d_model = c.whole("hidden_size", c.whole("n_embd", 768));
    const std::string activation = c.text("activation_function", "gelu_new");
    return {.vocabulary = vocabulary,
            .classes = own_head ? vocabulary : 0,
            .layers = c.whole("num_hidden_layers", c.whole("n_layer", 12)),
            .layer = {.d_model = d_model,
                      .heads = c.whole("num_attention_heads", c.whole("n_head", 12)),
                      .d_ff = c.whole("n_inner", 4 * d_model),
                      .norm = Norm::pre,
                      .norm_epsilon = c.number("layer_norm_epsilon", 1e-5),
                      .activation = activation_called(activation, "activation_function")},
            .positions = PositionScheme::learned,
            .max_length = c.whole("max_position_embeddings", c.whole("n_positions", 1024)),
            .embedding_scale = 1,
            .ids = decoder_ids(c, vocabulary, 50256, 50256),
            .has_start = false};
}

std::vector<Origin> gpt2_origins() {
    return {{"embedding", "wte"},
            {"positions", "wpe"},
            {"stack.N.self_attention_norm", "h.N.ln_1"},
            {"stack.N.self_attention.w_q", "h.N.attn.c_attn", third(0)},
            {"stack.N.self_attention.w_k", "h.N.attn.c_attn", third(1)},
            {"stack.N.self_attention.w_v", "h.N.attn.c_attn", third(2)},
            {"stack.N.self_attention.w_o", "h.N.attn.c_proj"},
            {"stack.N.feed_forward_norm", "h.N.ln_2"},
            {"stack.N.feed_forward.expand", "h.N.mlp.c_fc"},
            {"stack.N.feed_forward.contract", "h.N.mlp.c_proj"},
            {"stack.final_norm", "ln_f"},
            {"generator.weight", "lm_head.weight"},
            {"generator.bias", ""}};
}

}  // namespace

Import import_gpt2(const TheirConfig& config, TheirWeights& tensors) {
    return {Architecture::decoder_only,
            gpt2_shape(config, has_own_head(config, tensors, true)),
            {.origins = gpt2_origins(),
             .unused = {".attn.bias", ".attn.masked_bias"},  // the causal mask, stored as numbers
             .out_by_in = false}};
}

}  // namespace clearhead::detail
