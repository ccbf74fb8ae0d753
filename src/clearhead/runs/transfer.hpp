/// @file
/// Starting a run from a model that has been trained already.
#pragma once

#include <cstdint>
#include <vector>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/runs/recipe.hpp"

namespace clearhead {

/// The recipe with this model's shape and kind of tokeniser, and its own way of learning.
Recipe with_shape_of(const Translator& pretrained, Recipe recipe);

/// The same for any architecture.
Recipe with_shape_of(const TextModel& pretrained, Recipe recipe);

/// Refuses a recipe that asks for another shape, and names the setting. Since `vocabulary` is only
/// a limit, it may be larger than the model's.
void require_shape_of(const ModelFolder& origin, const Recipe& recipe);

/// Whether a run from `origin` saves only what it learns. If so, its `max_length` is only that of
/// its examples, and may be below the model's.
bool keeps_base(const Recipe& recipe, const ModelFolder& origin);

/// Refuses to let a run write in the folder that it starts from, or in that one's base, by whatever
/// path.
void require_apart(const Path& out, const ModelFolder& origin);

/// A number that changes with any weight.
std::uint64_t weights_fingerprint(const Model& model);
/// The same for some weights only.
std::uint64_t weights_fingerprint(const std::vector<Parameter>& weights);

}  // namespace clearhead
