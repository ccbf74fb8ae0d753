/// @file
/// A model's settings as the entries of config.json.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "clearhead/models/chat_layout.hpp"
#include "clearhead/models/experience.hpp"
#include "clearhead/models/setting.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead::detail {

constexpr const char* config_file = "config.json";         ///< A model folder's description,
constexpr const char* weights_file = "model.safetensors";  ///< and its numbers.

/// Runs `read`, whose errors are reported as damage to the file.
template <typename Read>
auto blaming(const Path& file, const Read& read) {
    try {
        return read();
    } catch (const std::exception& error) {
        fail("{} is damaged: {}", file.string(), error.what());
    }
}

/// Writes the settings that need writing, and raises "format_version" to what they need.
void write_settings(nlohmann::ordered_json& json, const std::vector<Setting>& settings);

/// Gives each setting its entry's value, or what a missing entry implies.
void read_settings(const nlohmann::ordered_json& json, const std::vector<Setting>& settings);

/// Adds a translator's record of its training text, if it has one.
void write_experience(nlohmann::ordered_json& json, const Experience& experience);

/// Reads that record, or gives the defaults.
Experience read_experience(const nlohmann::ordered_json& json);

/// Adds a classifier's labels and a chat model's layout, if there are any. Both need format 3.
void write_labels_and_chat(nlohmann::ordered_json& json, const std::vector<std::string>& labels,
                           const std::optional<ChatLayout>& chat);

std::vector<std::string> read_labels(const nlohmann::ordered_json& json);        ///< Or none.
std::optional<ChatLayout> read_chat_layout(const nlohmann::ordered_json& json);  ///< Or none.

}  // namespace clearhead::detail
