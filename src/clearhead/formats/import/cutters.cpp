#include "clearhead/formats/import/cutters.hpp"

#include <algorithm>
#include <utility>

#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {

using nlohmann::json;

void Cutter::spell(TokenId id, std::string bytes) {
    spellings.resize(std::max(spellings.size(), id + 1));
    spellings[id] = std::move(bytes);
}

/// Older files do not say.
std::string model_kind(const json& file) {
    const json& model = file.at("model");
    return TheirConfig(model).text("type", model.contains("merges")       ? "BPE"
                                           : model.at("vocab").is_array() ? "Unigram"
                                                                          : "WordPiece");
}

std::vector<json> steps_of(const json& file, const std::string& stage,
                           const std::vector<std::string>& implemented) {
    const json& whole = entry_of(file, stage);
    std::vector<json> steps;
    if (entry_of(whole, "type") == "Sequence") {
        whole
            .at(stage == "normalizer"      ? "normalizers"
                : stage == "pre_tokenizer" ? "pretokenizers"
                                           : "processors")
            .get_to(steps);
    } else if (!whole.is_null()) {
        steps.push_back(whole);
    }
    for (const json& step : steps) {
        const auto type = step.at("type").get<std::string>();
        require(std::ranges::find(implemented, type) != implemented.end(),
                "Clearhead does not implement the {} {} here", stage, type);
    }
    return steps;
}

TokenId id_from(const json& number) {
    require(number.is_number_unsigned() && number < 1000000,
            "an id must be a whole number below a million");
    return number.get<TokenId>();
}

}  // namespace clearhead::detail
