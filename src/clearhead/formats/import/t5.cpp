#include <algorithm>
#include <cmath>

#include "clearhead/formats/import/families.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

/// Half of the buckets hold one distance each. The rest grow geometrically, as far as `reach`.
Size bucket_of(Size distance, Size buckets, Size reach) {
    const Size exact = buckets / 2;
    if (distance < exact) {
        return distance;
    }
    const auto logarithm = [&](Size x) {
        return std::log2(static_cast<double>(x) / static_cast<double>(exact));
    };
    const double way =
        logarithm(distance) / logarithm(reach) * static_cast<double>(buckets - exact);
    return std::min(exact + static_cast<Size>(way), buckets - 1);
}

/// From a row for each bucket to chapter 21's column for each offset. An encoder gives half of its
/// buckets to later keys, and a decoder sees none of those.
Change by_offset(Size buckets, Size reach, bool both_ways) {
    return [=](const Matrix& table) {
        require(rows(table) == buckets, "there should be {} buckets", buckets);
        const Size each_way = both_ways ? buckets / 2 : buckets;
        Matrix ours = zeros(columns(table), 2 * reach + 1);
        for (Size h = 0; h < rows(ours); ++h) {
            for (Size distance = 0; distance <= reach; ++distance) {
                const Size bucket = bucket_of(distance, each_way, reach);
                ours(h, reach + distance) =
                    both_ways ? table(each_way + bucket, h) / relative_gain : 0;
                ours(h, reach - distance) = table(bucket, h) / relative_gain;
            }
        }
        return ours;
    };
}

ModelConfig t5_shape(const TheirConfig& c, bool own_head) {
    c.expect("is_causal", nullptr);
    c.expect("is_encoder_decoder", true);
    const std::string network = c.text("feed_forward_proj", "relu");
    const std::string activation =
        network == "gated-gelu" ? "gelu_new" : network.substr(network.find('-') + 1);
    const Size vocabulary = c.whole("vocab_size", 32128);
    const Size head_width = c.whole("head_dim", c.whole("d_kv", 64));
    const Size layers = c.whole("num_layers", 6);
    return {.vocabulary = vocabulary,
            .encoder_layers = c.whole("num_hidden_layers", layers),
            .decoder_layers = c.whole("num_decoder_layers", layers),
            .layer = {.d_model = c.whole("hidden_size", c.whole("d_model", 512)),
                      .heads = c.whole("num_attention_heads", c.whole("num_heads", 8)),
                      .d_k = head_width,
                      .d_v = head_width,
                      .d_ff = c.whole("d_ff", 2048),
                      .norm = Norm::pre,
                      .norm_epsilon = c.number("layer_norm_epsilon", 1e-6),
                      .activation = activation_called(c.text("dense_act_fn", activation),
                                                      "feed_forward_proj"),
                      .biases = false,
                      .norm_kind = NormKind::rms,
                      .gated = c.truth("is_gated_act", network.starts_with("gated-")),
                      .relative_reach = c.whole("relative_attention_max_distance", 128)},
            .tied = !own_head,
            .max_length = 2048,  // it was trained on 512, and has no limit of its own
            .positions = PositionScheme::relative,
            .embedding_scale = 1,
            .ids = with_ends({.start = c.token("decoder_start_token_id", 0, vocabulary, 0)}, c,
                             vocabulary, 1)};
}

/// The config lists each task's opening words, under a name such as translation_en_to_de.
Experience experience_of(const TheirConfig& config) {
    constexpr std::string_view translation = "translation_";
    Experience experience{.paragraphs = true};
    for (const auto& [key, task] : config.entry("task_specific_params").items()) {
        std::string name = key;
        if (const Size to = name.find("_to_"); name.starts_with(translation) && to != name.npos) {
            name.replace(to, 4, "-").erase(0, translation.size());
            experience.paragraphs = false;  // it learned to translate from single sentences
        }
        if (const std::string words = TheirConfig(task).text("prefix", ""); !words.empty()) {
            experience.tasks[name] = words;
        }
    }
    return experience;
}

/// The rows for one stack. Its sub-layers are numbered, and the feed-forward network is the last.
void add_stack(std::vector<Origin>& origins, const std::string& stack, const LayerShape& shape) {
    const auto add = [&](const std::string& ours, const std::string& theirs,
                         const Change& change = {}) {
        origins.push_back({stack + ".N." + ours, stack + ".block.N.layer." + theirs, change});
    };
    const auto attention = [&](const std::string& ours, const std::string& number,
                               const std::string& theirs) {
        add(ours + "_norm", number + ".layer_norm");
        add(ours + ".w_q", number + theirs + ".q",
            multiplied(std::sqrt(shape.d_k)));  // it never divides by √d_k
        add(ours + ".w_k", number + theirs + ".k");
        add(ours + ".w_v", number + theirs + ".v");
        add(ours + ".w_o", number + theirs + ".o");
    };
    attention("self_attention", "0", ".SelfAttention");
    attention("cross_attention", "1", ".EncDecAttention");
    const std::string last = stack == "encoder" ? "1" : "2";
    add("feed_forward_norm", last + ".layer_norm");
    add("feed_forward.contract", last + ".DenseReluDense.wo");
    add("feed_forward.expand", last + ".DenseReluDense.wi");
    if (shape.gated) {
        origins.back().beside = origins.back().theirs + "_1";
        origins.back().theirs += "_0";
    }
}

}  // namespace

Import import_t5(const TheirConfig& config, TheirWeights& tensors) {
    const ModelConfig shape = t5_shape(config, has_own_head(config, tensors, true));
    const Size buckets = config.whole("relative_attention_num_buckets", 32);
    const Size reach = shape.layer.relative_reach;
    require(buckets >= 4 && reach > buckets / 2,
            "relative_attention_num_buckets must be at least 4, and below twice "
            "relative_attention_max_distance");
    // The first T5 divides by √d_model before its generator, which the last norm's gain can do.
    const bool shrinks =
        config.truth("scale_decoder_outputs", config.truth("tie_word_embeddings", true));
    const std::string bias = ".block.0.layer.0.SelfAttention.relative_attention_bias.weight";
    std::vector<Origin> origins{
        {"embedding", "shared"},
        {"source_embedding", "shared"},
        {"target_embedding", "shared"},
        {"encoder.relative_bias", "encoder" + bias, by_offset(buckets, reach, true)},
        {"decoder.relative_bias", "decoder" + bias, by_offset(buckets, reach, false)},
        {"encoder.final_norm", "encoder.final_layer_norm"},
        {"decoder.final_norm", "decoder.final_layer_norm",
         multiplied(shrinks ? 1 / std::sqrt(shape.layer.d_model) : 1)},
        {"generator", "lm_head"}};
    add_stack(origins, "encoder", shape.layer);
    add_stack(origins, "decoder", shape.layer);
    return {Architecture::encoder_decoder,
            shape,
            {origins, {".embed_tokens.", "EncDecAttention.relative_attention_bias"}},
            experience_of(config)};
}

}  // namespace clearhead::detail
