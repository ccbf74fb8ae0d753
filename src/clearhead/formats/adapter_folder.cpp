#include "clearhead/formats/adapter_folder.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "clearhead/formats/config_json.hpp"
#include "clearhead/formats/format.hpp"
#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/classifier.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using detail::config_file;
using detail::weights_file;
using Json = nlohmann::ordered_json;

constexpr const char* checksum_key = "base_checksum";
constexpr const char* tokenizer_key = "base_tokenizer";

/// Changes with any weight, and with any setting but `max_length`.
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
        const Matrix weight = parameter.tensor.numbers();
        const auto* bytes = reinterpret_cast<const char*>(weight.data());
        checksum = mix(checksum, detail::crc_32({bytes, weight.size() * sizeof(Real)}));
    }
    return fmt::format("{:016x}", checksum);
}

/// Goes by what the tokeniser does and not by its files, which other versions save in other ways.
std::string tokenizer_checksum(const Tokenizer& tokenizer) {
    std::string text = "Aa Éé ß ﬁ 猫 12345 it's\t two  spaces\n";
    std::uint64_t checksum = 0;
    for (TokenId id = 0; id < tokenizer.size(); ++id) {
        checksum = mix(checksum, tokenizer.spelling(id));
        text += repair_utf8(tokenizer.spelling(id));
    }
    for (const TokenId id : tokenizer.framed(tokenizer.read_raw(text))) {
        checksum = mix(checksum, id);
    }
    return fmt::format("{:016x}", checksum);
}

}  // namespace

Adaptation adaptation_of(const TextModel& base, Size rank) {
    return {"", network_checksum(base), tokenizer_checksum(base.reader()), rank};
}

void require_base_of(const Adaptation& adaptation, const TextModel& base, const Path& folder,
                     const Path& place) {
    const std::string found = network_checksum(base);
    require(found == adaptation.checksum,
            "{} was trained on a base with the checksum {}, but the model in {} has {}",
            folder.string(), adaptation.checksum, place.string(), found);
    require(
        adaptation.tokenizer.empty() || adaptation.tokenizer == tokenizer_checksum(base.reader()),
        "{} was trained with another tokeniser than the one in {}", folder.string(),
        place.string());
}

Adaptation read_adaptation(const Path& folder) {
    const Path file = folder / config_file;
    const Json json = read_versioned_json(file);
    return detail::blaming(file, [&] {
        Adaptation adaptation{json.at("base"), json.at(checksum_key),
                              json.value(tokenizer_key, "")};
        detail::read_settings(json, {lora_setting(adaptation.rank)});
        adaptation.experience = detail::read_experience(json);
        adaptation.labels = detail::read_labels(json);
        adaptation.chat = detail::read_chat_layout(json);
        return adaptation;
    });
}

TensorFile read_learned(const Adaptation& adaptation, const Path& folder) {
    TensorFile file = read_safetensors(folder / weights_file);
    require(file.metadata[checksum_key] == adaptation.checksum,
            "{} was not trained on the base that config.json names",
            (folder / weights_file).string());
    return file;
}

std::unique_ptr<LowRankAdapter> adapter_for(const TextModel& model, Size rank, std::uint64_t seed) {
    Ids controls = model.chat ? Ids{model.chat->open, model.chat->close} : Ids{};
    controls.erase(std::unique(controls.begin(), controls.end()), controls.end());
    return std::make_unique<LowRankAdapter>(model.model(), rank, seed, controls);
}

void replace_parts(const Adaptation& adaptation, const TensorFile& learned, const Path& folder,
                   TextModel& base) {
    if (adaptation.chat) {
        base.use_chat_layout(*adaptation.chat);
    }
    if (!adaptation.labels.empty()) {
        base = with_head(base, adaptation.labels);
        require(learned.tensors.contains("generator.weight"), "{} has no head for its labels",
                (folder / weights_file).string());
    }
    for (const auto& [name, numbers] : learned.tensors) {
        if (adaptation.rank == 0 || name.find(".lora_") == std::string::npos) {
            Tensor weight = base.model().parameters().find(name);
            weight.assign(stored_matrix(learned, name, weight, folder / weights_file));
        }
    }
    if (auto* translator = std::get_if<Transformer>(&base.network)) {
        translator->experience = adaptation.experience;
    }
}

void apply_adaptation(const Adaptation& adaptation, const TensorFile& learned, const Path& folder,
                      TextModel& base) {
    replace_parts(adaptation, learned, folder, base);
    if (adaptation.rank > 0) {
        const auto adapter = adapter_for(base, adaptation.rank);
        assign_weights(adapter->parameters(), learned, folder / weights_file);
        adapter->merge();
    }
}

void write_adaptation(const Adaptation& adaptation, const Parameters& learned, const Path& folder) {
    require(is_utf8(adaptation.base), "the base's path is not valid UTF-8, so JSON cannot hold it");
    TensorFile weights = weights_of(learned);
    weights.metadata[checksum_key] = adaptation.checksum;
    write_safetensors(folder / weights_file, weights);

    Json json = {{"format_version", 2},
                 {checksum_key, adaptation.checksum},
                 {"base", adaptation.base},
                 {"lora", adaptation.rank}};
    if (!adaptation.tokenizer.empty()) {
        json[tokenizer_key] = adaptation.tokenizer;
    }
    detail::write_experience(json, adaptation.experience);
    detail::write_labels_and_chat(json, adaptation.labels, adaptation.chat);
    write_file(folder / config_file, json.dump(2) + "\n");
}

}  // namespace clearhead
