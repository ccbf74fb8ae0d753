#include "clearhead/formats/own_model.hpp"

#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "clearhead/formats/config_json.hpp"
#include "clearhead/formats/format.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/cloning.hpp"
#include "clearhead/models/description.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/platform/replacing.hpp"

namespace clearhead::detail {
namespace {

using Json = nlohmann::ordered_json;

/// Keeps a damaged config.json from making us build a huge model for a small file of weights. A
/// smaller disagreement is left for the matrices, which can say more exactly what is wrong.
void require_room_in(const TensorFile& file, const ModelSize& size, const Path& origin) {
    Size stored = 0;
    for (const auto& entry : file.tensors) {
        stored += entry.second.size();
    }
    for (const auto& entry : file.packed) {
        stored += entry.second.inputs() * entry.second.outputs();
    }
    require(size.weights <= 2.0 * stored,
            "{} holds {} numbers, but config.json describes a model with at least {:.0f}",
            origin.string(), stored, size.weights);
}

/// Another model's config may fit these matrices, and still have other heads or positions.
template <typename Config>
void require_saved_with(Config config, const TensorFile& file, const Path& origin) {
    if (!file.metadata.contains("shape")) {
        return;
    }
    Config saved;
    blaming(origin, [&] {
        read_settings(parse_simple_json(file.metadata.at("shape"), origin), settings_of(saved));
    });
    saved.max_length = config.max_length;
    const std::vector<Setting> ours = settings_of(config);
    const std::vector<Setting> theirs = settings_of(saved);
    for (Size i = 0; i < ours.size(); ++i) {
        require(ours[i].get() == theirs[i].get(),
                "{} was saved with {} = {}, but config.json has {}", origin.string(), ours[i].name,
                theirs[i].get(), ours[i].get());
    }
}

template <typename Kind>
Kind load(const Path& folder, const Json& json) {
    std::remove_cvref_t<decltype(std::declval<Kind>().config())> config;
    blaming(folder / config_file, [&] {
        read_settings(json, settings_of(config));
        checked(config);
    });
    const Path weights = folder / weights_file;
    const TensorFile file = read_safetensors(weights);
    require_room_in(file, size_of(config), weights);
    auto model = unfilled_model<Kind>(config);
    assign_weights(model.parameters(), file, weights);
    const Size count = file.tensors.size() + file.packed.size();
    require(count == model.parameters().all().size(),
            "{} holds {} matrices, but config.json describes a model with {}", weights.string(),
            count, model.parameters().all().size());
    require_saved_with(config, file, weights);
    return model;
}

Transformer load_transformer(const Path& folder, const Json& json) {
    auto model = load<Transformer>(folder, json);
    model.experience = blaming(folder / config_file, [&] { return read_experience(json); });
    return model;
}

AnyModel read_own_network(const Path& folder, const Json& json) {
    const Path file = folder / config_file;
    const auto name = json.find("architecture");
    require(name != json.end() && name->is_string(), "{} is damaged: it names no architecture",
            file.string());
    switch (architecture_choices.parse(name->get<std::string>(),
                                       "the architecture in " + file.string())) {
        case Architecture::encoder_only:
            return load<EncoderOnly>(folder, json);
        case Architecture::decoder_only:
            return load<DecoderOnly>(folder, json);
        default:
            return load_transformer(folder, json);
    }
}

}  // namespace

TextModel read_own_model(const Path& folder) {
    const Json json = read_versioned_json(folder / config_file);
    TextModel model{read_own_network(folder, json)};
    blaming(folder / config_file, [&] {
        if (const auto layout = read_chat_layout(json)) {
            model.use_chat_layout(*layout);
        }
        model.labels = read_labels(json);
        require(
            model.labels.empty() || model.labels.size() == model.single_stack().config().classes,
            "there must be one label for each class");
    });
    return model;
}

std::shared_ptr<const Tokenizer> read_own_tokenizer(const Path& folder) {
    auto tokenizer = load_tokenizer(folder / tokenizer_file);
    if (is_taken(folder / weights_file)) {
        const Metadata metadata = read_safetensors_metadata(folder / weights_file);
        const auto own = metadata.find("tokenizer");
        require(own == metadata.end() || own->second == tokenizer_fingerprint(*tokenizer),
                "{} is not the tokeniser that {} was trained with",
                (folder / tokenizer_file).string(), weights_file);
    }
    return tokenizer;
}

void write_own_model(const TextModel& model, const Path& folder, Precision precision) {
    Json json = {{"format_version", 1},
                 {"architecture", architecture_choices.name(model.architecture())}};
    std::visit(
        [&](const auto& network) {
            auto config = description_of(network);
            write_settings(json, settings_of(config));
        },
        model.network);

    TensorFile weights = weights_of(model.model().parameters());
    if (!weights.packed.empty()) {
        json["format_version"] = 3;
    }
    weights.metadata["shape"] = json.dump();
    if (model.tokenizer) {
        weights.metadata["tokenizer"] = tokenizer_fingerprint(*model.tokenizer);
        save_tokenizer(*model.tokenizer, folder / tokenizer_file);
    }
    write_safetensors(folder / weights_file, weights, precision);

    if (const auto* translator = std::get_if<Transformer>(&model.network)) {
        write_experience(json, translator->experience);
    }
    write_labels_and_chat(json, model.labels, model.chat);
    write_file(folder / config_file, json.dump(2) + "\n");
}

}  // namespace clearhead::detail
