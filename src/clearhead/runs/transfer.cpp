#include "clearhead/runs/transfer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Recipe with_shape_of(const Translator& pretrained, Recipe recipe) {
    return with_shape_of(TextModel{pretrained.model, pretrained.tokenizer}, std::move(recipe));
}

Recipe with_shape_of(const TextModel& pretrained, Recipe recipe) {
    const Tokenizer& tokenizer = pretrained.reader();
    const bool continues = pretrained.architecture() == Architecture::decoder_only;
    if (tokenizer.conventions().verbatim) {  // as published ones are, whose kinds we do not list
        recipe.tokenizer = continues ? TokenizerKind::bytes : TokenizerKind::bpe;
    } else {
        recipe.tokenizer = kind_of(tokenizer);
    }
    return with_network_of(pretrained, std::move(recipe));
}

void require_shape_of(const ModelFolder& origin, const Recipe& recipe) {
    Recipe found = with_shape_of(origin.whole, recipe);
    Recipe asked = recipe;
    asked.model.vocabulary = std::min(asked.model.vocabulary, found.model.vocabulary);
    if (keeps_base(recipe, origin)) {
        found.model.max_length = std::min(found.model.max_length, asked.model.max_length);
    }
    for (LayerShape* layer : {&found.model.layer, &asked.model.layer}) {  // 0 stands for a default
        layer->d_k = layer->key_width();
        layer->d_v = layer->value_width();
        layer->kv_heads = layer->shared_heads();
    }
    const std::vector<Setting> theirs = settings_of(found);
    const std::vector<Setting> ours = settings_of(asked);
    for (Size i = 0; i < ours.size(); ++i) {
        require(ours[i].get() == theirs[i].get(),
                "{} cannot be {}: the model in {} has {}, and --init keeps its shape", ours[i].name,
                ours[i].get(), origin.path.string(), theirs[i].get());
    }
}

bool keeps_base(const Recipe& recipe, const ModelFolder& origin) {
    return recipe.lora > 0 || origin.published;
}

void require_apart(const Path& out, const ModelFolder& origin) {
    if (out.empty()) {
        return;
    }
    const Path& init = origin.path;
    const Path& base = origin.base;
    std::error_code missing;
    for (Path place = std::filesystem::weakly_canonical(std::filesystem::absolute(out));
         place.has_relative_path(); place = place.parent_path()) {
        require(!std::filesystem::equivalent(place, init, missing),
                "--out must lie outside {}, because --init never changes the model it starts from",
                init.string());
        require(!std::filesystem::equivalent(place, base, missing),
                "--out must lie outside {}, because the adapter in {} needs it as it is",
                base.string(), init.string());
    }
}

std::uint64_t weights_fingerprint(const Model& model) {
    return weights_fingerprint(model.parameters().all());
}

std::uint64_t weights_fingerprint(const std::vector<Parameter>& weights) {
    std::uint64_t fingerprint = 0;
    for (const Parameter& parameter : weights) {
        const Matrix numbers = parameter.tensor.numbers();
        for (const Real weight : numbers.storage()) {
            fingerprint = mix(fingerprint, std::bit_cast<std::uint64_t>(double{weight}));
        }
    }
    return fingerprint;
}

}  // namespace clearhead
