#include "clearhead/formats/adapter_folder.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "clearhead/formats/config_json.hpp"
#include "clearhead/formats/format.hpp"
#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using detail::config_file;
using detail::weights_file;
using Json = nlohmann::ordered_json;

constexpr const char* checksum_key = "base_checksum";

bool holds_adaptation(const Path& folder) {
    return has_mark(folder / config_file, fmt::format("\"{}\"", checksum_key));
}

Adaptation adaptation_required(const Path& folder) {
    const std::optional<Adaptation> adaptation = adaptation_in(folder);
    require(adaptation.has_value(), "{} holds no adapter", folder.string());
    return *adaptation;
}

/// The stored weights, which must belong with the config beside them.
TensorFile learned_in(const Path& folder) {
    TensorFile file = read_safetensors(folder / weights_file);
    require(file.metadata[checksum_key] == adaptation_required(folder).checksum,
            "{} was not trained on the base that config.json names",
            (folder / weights_file).string());
    return file;
}

void replace_weights(const Model& model, const Path& folder) {
    const TensorFile file = learned_in(folder);
    for (const auto& [name, numbers] : file.tensors) {
        Tensor weight = model.parameters().find(name);
        weight.assign(stored_matrix(file, name, weight, folder / weights_file));
    }
}

}  // namespace

std::string network_checksum(const TextModel& model) {
    Json settings = Json::object();
    std::visit(
        [&](const auto& network) {
            auto config = network.config();
            detail::write_settings(settings, settings_of(config));
        },
        model.network);
    settings.erase("max_length");                                      // which a user may raise
    std::uint64_t checksum = mix(0, nlohmann::json(settings).dump());  // which sorts the keys
    for (const Parameter& parameter : model.model().parameters().all()) {
        const Matrix& weight = parameter.tensor.value();
        const auto* bytes = reinterpret_cast<const char*>(weight.data());
        checksum = mix(checksum, detail::crc_32({bytes, weight.size() * sizeof(Real)}));
    }
    return fmt::format("{:016x}", checksum);
}

Adaptation adaptation_of(const TextModel& model, const Path& base, Size rank) {
    require(!holds_adaptation(base),
            "{} holds only changes to {}, and cannot be a base itself; start from that model, or "
            "go on with --resume and more --steps",
            base.string(), base_of(base).string());
    const Path place = resolved(base);
    require(is_utf8(place.string()), "the base's path is not valid UTF-8, so JSON cannot hold it");
    return {place, network_checksum(model), rank};
}

std::optional<Adaptation> adaptation_in(const Path& folder) {
    if (!holds_adaptation(folder)) {
        return std::nullopt;
    }
    const Path file = folder / config_file;
    const Json json = read_versioned_json(file);
    return detail::blaming(file, [&] {
        Adaptation adaptation{folder / json.at("base").get<std::string>(), json.at(checksum_key)};
        detail::read_settings(json, {lora_setting(adaptation.rank)});
        adaptation.experience = detail::read_experience(json);
        return adaptation;
    });
}

Path base_of(const Path& folder) {
    const std::optional<Adaptation> adaptation = adaptation_in(folder);
    if (!adaptation) {
        return folder;
    }
    require(is_taken(adaptation->base / config_file) && !holds_adaptation(adaptation->base),
            "the base of {} is no longer in {}; if it has moved, correct \"base\" in {}",
            folder.string(), adaptation->base.string(), (folder / config_file).string());
    return adaptation->base;
}

TextModel load_base(const Path& folder) {
    const Adaptation adaptation = adaptation_required(folder);
    TextModel base{load_network(base_of(folder))};
    const std::string found = network_checksum(base);
    require(found == adaptation.checksum,
            "{} was trained on a base with the checksum {}, but the model in {} has {}",
            folder.string(), adaptation.checksum, adaptation.base.string(), found);
    return base;
}

void load_adapter(const LowRankAdapter& adapter, const Path& folder) {
    assign_weights(adapter.parameters(), learned_in(folder), folder / weights_file);
}

AnyModel load_adapted(const Path& folder) {
    const Adaptation adaptation = adaptation_required(folder);
    TextModel model = load_base(folder);
    if (adaptation.rank > 0) {
        LowRankAdapter adapter(model.model(), adaptation.rank);
        load_adapter(adapter, folder);
        adapter.merge();
    } else {
        replace_weights(model.model(), folder);
    }
    if (auto* translator = std::get_if<Transformer>(&model.network)) {
        translator->experience = adaptation.experience;
    }
    return std::move(model.network);
}

void write_adaptation(const Adaptation& adaptation, const Parameters& learned, const Path& folder) {
    TensorFile weights = weights_of(learned);
    weights.metadata[checksum_key] = adaptation.checksum;
    write_safetensors(folder / weights_file, weights);

    Json json = {{"format_version", 2},
                 {checksum_key, adaptation.checksum},
                 {"base", adaptation.base.string()},
                 {"lora", adaptation.rank}};
    detail::write_experience(json, adaptation.experience);
    write_file(folder / config_file, json.dump(2) + "\n");
}

}  // namespace clearhead
