#include "clearhead/formats/import/published.hpp"

#include <map>
#include <utility>

#include "clearhead/formats/import/families.hpp"
#include "clearhead/formats/import/packed_copy.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/cloning.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using namespace detail;

struct Family {
    Import (*import)(const TheirConfig&, TheirWeights&);
    std::string prefix;  // of its tensors' names, in some files
};

bool is_packed(const TheirConfig& config) {
    return config.part("quantization_config").entry("quant_method") == "clearhead";
}

Family family_of(const TheirConfig& config) {
    const std::map<std::string, Family> families{{"gpt2", {import_gpt2, "transformer."}},
                                                 {"bert", {import_bert, "bert."}},
                                                 {"t5", {import_t5, ""}},
                                                 {"llama", {import_llama, "model."}},
                                                 {"qwen2", {import_qwen2, "model."}},
                                                 {"qwen3", {import_qwen3, "model."}},
                                                 {"granitemoe", {import_granite_moe, "model."}}};
    const std::string type = config.text("model_type", "");
    require(families.contains(type),
            "Clearhead does not implement model_type = {}, but only gpt2, bert, t5, llama, qwen2, "
            "qwen3 and granitemoe",
            type);
    for (const char* key :
         {"pruned_heads", "auto_map", "per_layer_config", "transformers_weights",
          "attention_chunk_size", "num_kv_shared_layers", "forced_bos_token_id"}) {
        config.expect(key, nullptr);
    }
    if (!is_packed(config)) {
        config.expect("quantization_config", nullptr);
    }
    if (!type.starts_with("qwen") || config.truth("use_sliding_window", false)) {
        config.expect("sliding_window", nullptr);
        config.expect("use_sliding_window", false);
    }
    for (const nlohmann::json& kind : config.entry("layer_types")) {
        require(kind == "full_attention",
                "Clearhead implements only full_attention in layer_types");
    }
    return families.at(type);
}

/// Runs `read`, and lays its errors at the door of the folder's config.json.
template <typename Read>
auto reading_config(const Path& folder, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        fail("{}: {}", (folder / "config.json").string(), error.what());
    }
}

AnyModel unfilled(const Import& plan) {
    switch (plan.architecture) {
        case Architecture::encoder_only:
            return unfilled_model<EncoderOnly>(std::get<StackConfig>(plan.shape));
        case Architecture::decoder_only:
            return unfilled_model<DecoderOnly>(std::get<StackConfig>(plan.shape));
        default:
            return unfilled_model<Transformer>(std::get<ModelConfig>(plan.shape));
    }
}

}  // namespace

Blueprint detail::blueprint_of(const Path& folder) {
    const nlohmann::json json = their_config(folder);
    const TheirConfig config(json);
    const Family family = reading_config(folder, [&] { return family_of(config); });
    TheirWeights tensors(folder, is_packed(config) ? "" : family.prefix, is_packed(config));
    Import plan = reading_config(folder, [&] { return family.import(config, tensors); });
    return {std::move(tensors), std::move(plan)};
}

AnyModel import_network(const Path& folder, Size bits) {
    Blueprint blueprint = blueprint_of(folder);
    const PackedNote note = blueprint.tensors.is_packed() ? read_packed_note(folder) : PackedNote{};
    const Size stored = note.bits > 0 ? note.bits : blueprint.tensors.is_bf16() ? 16 : 32;
    std::visit([&](auto& shape) { shape.weight_bits = bits > 0 ? std::min(bits, stored) : stored; },
               blueprint.plan.shape);
    if (auto* stack = std::get_if<StackConfig>(&blueprint.plan.shape);
        stack != nullptr && !note.labels.empty()) {
        stack->classes = note.labels.size();
    }
    TextModel model{reading_config(folder, [&] { return unfilled(blueprint.plan); })};
    const Parameters& weights = model.model().parameters();
    if (note.bits > 0) {
        load_weights(weights, folder / packed_file);
        round_weights(weights, bits > 0 ? bits : note.bits);
    } else {
        blueprint.tensors.fill(weights, blueprint.plan.weights, bits);
    }
    if (auto* translator = std::get_if<Transformer>(&model.network)) {
        translator->experience = blueprint.plan.experience;
    }
    return std::move(model.network);
}

}  // namespace clearhead
