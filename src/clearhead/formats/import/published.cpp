#include "clearhead/formats/import/published.hpp"

#include <map>
#include <utility>

#include "clearhead/formats/import/families.hpp"
#include "clearhead/models/cloning.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using namespace detail;

struct Family {
    Import (*import)(const TheirConfig&, TheirWeights&);
    std::string prefix;  // of its tensors' names, in some files
};

Family family_of(const TheirConfig& config) {
    const std::map<std::string, Family> families{{"gpt2", {import_gpt2, "transformer."}},
                                                 {"bert", {import_bert, "bert."}},
                                                 {"t5", {import_t5, ""}},
                                                 {"llama", {import_llama, "model."}}};
    const std::string type = config.text("model_type", "");
    require(families.contains(type),
            "Clearhead does not implement model_type = {}, but only gpt2, bert, t5 and llama",
            type);
    for (const char* key : {"quantization_config", "pruned_heads", "auto_map", "per_layer_config",
                            "transformers_weights", "sliding_window", "attention_chunk_size",
                            "num_kv_shared_layers", "forced_bos_token_id"}) {
        config.expect(key, nullptr);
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
    TheirWeights tensors(folder, family.prefix);
    Import plan = reading_config(folder, [&] { return family.import(config, tensors); });
    return {std::move(tensors), std::move(plan)};
}

AnyModel import_network(const Path& folder) {
    Blueprint blueprint = blueprint_of(folder);
    TextModel model{reading_config(folder, [&] { return unfilled(blueprint.plan); })};
    blueprint.tensors.fill(model.model().parameters(), blueprint.plan.weights);
    if (auto* translator = std::get_if<Transformer>(&model.network)) {
        translator->experience = blueprint.plan.experience;
    }
    return std::move(model.network);
}

}  // namespace clearhead
