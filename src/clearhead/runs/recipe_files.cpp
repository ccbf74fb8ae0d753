#include "clearhead/runs/recipe_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "clearhead/runs/toml_file.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

std::set<std::string> apply_recipe_file(Recipe& recipe, const Path& file) {
    std::set<std::string> given;
    detail::for_each_entry(detail::read_toml(file), file,
                           [&](std::string name, const toml::node& value) {
                               std::ranges::replace(name, '-', '_');
                               set_setting(recipe, name, detail::as_text(value));
                               given.insert(name);
                           });
    return given;
}

std::string recipe_toml(Recipe recipe) {
    std::string text;
    for (const Setting& setting : settings_of(recipe)) {
        if (setting.is_written()) {
            text += fmt::format("{} = {}\n", setting.name, setting.literal());
        }
    }
    return text;
}

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::directory_iterator(data_folder() / "presets", missing)) {
        if (entry.path().extension() == ".toml") {
            names.push_back(entry.path().stem().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

Recipe preset(const std::string& name, Edition edition) {
    const Path folder = data_folder() / "presets";
    const std::vector<std::string> names = preset_names();
    require(std::ranges::find(names, name) != names.end(),
            "there is no preset called '{}' in {}; there are: {}", name, folder.string(),
            fmt::join(names, ", "));
    Recipe recipe;
    apply_recipe_file(recipe, folder / (name + ".toml"));
    if (edition == Edition::first && name == "text") {
        for (const auto& [setting, value] : {std::pair{"steps", "2600"},
                                             {"max_length", "128"},
                                             {"smoothing", "0"},
                                             {"optimiser", "adam"},
                                             {"muon_rounds", "5"},
                                             {"learning_rate", "4e-3"},
                                             {"weight_decay", "0.1"}}) {
            set_setting(recipe, setting, value);
        }
    }
    return recipe;
}

}  // namespace clearhead
