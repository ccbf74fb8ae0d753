/// @file
/// The families of published models. Each says what its config means in our settings, and where
/// each of our weights is to be found among its tensors.
#pragma once

#include <string>
#include <variant>

#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/import/their_weights.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead::detail {

/// A published model in our terms.
struct Import {
    Architecture architecture;                     ///< Which of the three it is.
    std::variant<ModelConfig, StackConfig> shape;  ///< Its settings.
    WeightTable weights;                           ///< Its names.
    Experience experience = {};                    ///< What a translator was trained on.
};

/// A published folder, opened but not yet read.
struct Blueprint {
    TheirWeights tensors;  ///< Its files.
    Import plan;           ///< What its family makes of them.
};

/// Refuses a family or a setting that we do not implement.
Blueprint blueprint_of(const Path& folder);

Import import_gpt2(const TheirConfig& config, TheirWeights& tensors);   ///< `model_type` gpt2.
Import import_bert(const TheirConfig& config, TheirWeights& tensors);   ///< `model_type` bert.
Import import_t5(const TheirConfig& config, TheirWeights& tensors);     ///< `model_type` t5.
Import import_llama(const TheirConfig& config, TheirWeights& tensors);  ///< `model_type` llama.
Import import_qwen2(const TheirConfig& config, TheirWeights& tensors);  ///< Also Qwen2.5.
Import import_qwen3(const TheirConfig& config, TheirWeights& tensors);  ///< `model_type` qwen3.
Import import_granite_moe(const TheirConfig& config,
                          TheirWeights& tensors);  ///< `model_type` granitemoe.

/// Multiplies a weight by a number.
Change multiplied(double factor);

/// Our name for one of transformers' activations, which was the value of `key`.
ActivationKind activation_called(const std::string& name, const std::string& key);

/// Whether the logits come from a matrix of their own, and not from the embedding table.
bool has_own_head(const TheirConfig& config, const TheirWeights& tensors, bool usually_tied);

/// The ids with the config's end tokens. If it has none, the id is one that never comes.
SpecialIds with_ends(SpecialIds ids, const TheirConfig& config, Size vocabulary, TokenId usual);

/// A decoder's start and ends.
SpecialIds decoder_ids(const TheirConfig& config, Size vocabulary, TokenId start, TokenId end);

}  // namespace clearhead::detail
