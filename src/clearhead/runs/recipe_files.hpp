/// @file
/// Recipes as TOML files, and the presets that ship in data/presets.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "clearhead/formats/edition.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/runs/recipe.hpp"

namespace clearhead {

/// Applies the `name = value` lines of a TOML file. Settings that it leaves out stay as they are.
/// Returns the names of those that it gives.
std::set<std::string> apply_recipe_file(Recipe& recipe, const Path& file);

/// Every setting that needs writing, in the form that apply_recipe_file() reads.
std::string recipe_toml(Recipe recipe);

/// The names of the presets, in alphabetical order.
std::vector<std::string> preset_names();

/// The preset with this name, as it was for a run of that edition.
Recipe preset(const std::string& name, Edition edition = Edition::current);

}  // namespace clearhead
