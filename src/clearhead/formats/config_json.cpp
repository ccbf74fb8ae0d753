#include "clearhead/formats/config_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

namespace clearhead::detail {

void write_settings(nlohmann::ordered_json& json, const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) {
        if (setting.is_written()) {
            json["format_version"] =
                std::max(json.value("format_version", Size{1}), setting.format);
            json[setting.name] = nlohmann::ordered_json::parse(setting.literal());
        }
    }
}

void read_settings(const nlohmann::ordered_json& json, const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) {
        const auto entry = json.find(setting.name);
        if (entry == json.end()) {
            require(!setting.implied.empty(), "{} must be given", setting.name);
            setting.set(setting.implied);
        } else {
            setting.set(setting.quoted && entry->is_string() ? entry->get<std::string>()
                                                             : entry->dump());
        }
    }
}

void write_experience(nlohmann::ordered_json& json, const Experience& experience) {
    if (experience != Experience{}) {
        json["length_ratio"] = experience.length_ratio;
        json["characters"] = experience.characters;
    }
    if (experience.paragraphs) {
        json["paragraphs"] = true;
    }
}

Experience read_experience(const nlohmann::ordered_json& json) {
    Experience experience{json.value("length_ratio", 2.0), json.value("characters", ""),
                          json.value("paragraphs", false)};
    require(experience.length_ratio >= 2, "length_ratio must be 2 or more");
    return experience;
}

void write_labels_and_chat(nlohmann::ordered_json& json, const std::vector<std::string>& labels,
                           const std::optional<ChatLayout>& chat) {
    if (!labels.empty()) {
        json["format_version"] = 3;
        json["labels"] = labels;
    }
    if (chat) {
        json["format_version"] = 3;
        json["chat"] = {{"open", chat->open}, {"close", chat->close}, {"system", chat->system}};
        if (*chat != ChatLayout{chat->open, chat->close, chat->system}) {
            json["chat"].update({{"before", chat->before},
                                 {"after_role", chat->after_role},
                                 {"gap", chat->gap},
                                 {"ending", chat->ending},
                                 {"preamble", chat->preamble},
                                 {"trims", chat->trims},
                                 {"thinks", chat->thinks}});
        }
    }
}

std::vector<std::string> read_labels(const nlohmann::ordered_json& json) {
    return json.value("labels", std::vector<std::string>());
}

std::optional<ChatLayout> read_chat_layout(const nlohmann::ordered_json& json) {
    if (!json.contains("chat")) {
        return std::nullopt;
    }
    const nlohmann::ordered_json& chat = json.at("chat");
    require(chat.at("open").is_number_unsigned() && chat.at("close").is_number_unsigned(),
            "a control token must be a whole number");
    return ChatLayout{chat.at("open"),
                      chat.at("close"),
                      chat.at("system"),
                      chat.value("before", Ids()),
                      chat.value("after_role", Ids()),
                      chat.value("gap", "\n"),
                      chat.value("ending", "\n"),
                      chat.value("preamble", ""),
                      chat.value("trims", false),
                      chat.value("thinks", false)};
}

}  // namespace clearhead::detail
