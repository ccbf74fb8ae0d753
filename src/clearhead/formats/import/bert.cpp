#include "clearhead/formats/import/families.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

/// BERT adds a vector that says which of two sentences a token is in. We give it one text, so that
/// is always the first vector, and can be added to every position's beforehand.
Change with_first_type(const Matrix& types) {
    return [types](const Matrix& positions) -> Matrix {
        require(rows(types) > 0 && columns(types) == columns(positions),
                "token_type_embeddings is {}", shape_text(types));
        return positions + repeat_row(pick_rows(types, {0}), rows(positions));
    };
}

StackConfig bert_shape(const TheirConfig& c, bool has_head) {
    c.expect("position_embedding_type", "absolute");
    c.expect("is_decoder", false);
    c.expect("is_causal", false);
    c.expect("add_cross_attention", false);
    const Size vocabulary = c.whole("vocab_size", 30522);
    return {.vocabulary = vocabulary,
            .classes = has_head ? vocabulary : 0,  // its head has a bias, unlike a tied one
            .layers = c.whole("num_hidden_layers", 12),
            .layer = {.d_model = c.whole("hidden_size", 768),
                      .heads = c.whole("num_attention_heads", 12),
                      .d_ff = c.whole("intermediate_size", 3072),
                      .norm = Norm::post,
                      .norm_epsilon = c.number("layer_norm_eps", 1e-12),
                      .activation = activation_called(c.text("hidden_act", "gelu"), "hidden_act")},
            .positions = PositionScheme::learned,
            .max_length = c.whole("max_position_embeddings", 512),
            .embedding_scale = 1,
            .input_norm = true,
            .output_layer = has_head};
}

}  // namespace

Import import_bert(const TheirConfig& config, TheirWeights& tensors) {
    const StackConfig shape = bert_shape(
        config, tensors.has_any(tensors.is_packed() ? "output_layer." : "cls.predictions."));
    const bool tied = config.truth("tie_word_embeddings", true);
    const auto own_or = [&](const std::string& own, const std::string& shared) {
        return tensors.has(own) || !tied ? own : shared;
    };
    const Matrix types =
        tensors.is_packed() ? Matrix() : tensors.take("embeddings.token_type_embeddings.weight");
    const std::vector<Origin> origins{
        {"embedding", "embeddings.word_embeddings"},
        {"positions", "embeddings.position_embeddings", with_first_type(types)},
        {"input_norm", "embeddings.LayerNorm"},
        {"stack.N.self_attention.w_q", "encoder.layer.N.attention.self.query"},
        {"stack.N.self_attention.w_k", "encoder.layer.N.attention.self.key"},
        {"stack.N.self_attention.w_v", "encoder.layer.N.attention.self.value"},
        {"stack.N.self_attention.w_o", "encoder.layer.N.attention.output.dense"},
        {"stack.N.self_attention_norm", "encoder.layer.N.attention.output.LayerNorm"},
        {"stack.N.feed_forward.expand", "encoder.layer.N.intermediate.dense"},
        {"stack.N.feed_forward.contract", "encoder.layer.N.output.dense"},
        {"stack.N.feed_forward_norm", "encoder.layer.N.output.LayerNorm"},
        {"output_layer.projection", "cls.predictions.transform.dense"},
        {"output_layer.norm", "cls.predictions.transform.LayerNorm"},
        {"generator.weight",
         own_or("cls.predictions.decoder.weight", "embeddings.word_embeddings.weight")},
        {"generator.bias", own_or("cls.predictions.decoder.bias", "cls.predictions.bias")}};
    // The first two answer its other question, whether one sentence follows another.
    return {
        Architecture::encoder_only,
        shape,
        {origins, {"pooler.", "cls.seq_relationship.", "position_ids", "cls.predictions.bias"}}};
}

}  // namespace clearhead::detail
