#include "clearhead/formats/import/their_json.hpp"

#include "clearhead/platform/reading.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {

using nlohmann::json;

void require_no_pointer(const Path& file) {
    require(!has_mark(file, "version https://git-lfs"),
            "{} is a Git LFS pointer, and not the file itself; fetch it with: git lfs pull",
            file.string());
}

json read_their_json(const Path& file) {
    if (!is_taken(file)) {
        return json::object();
    }
    require_no_pointer(file);
    const auto shallow = [&](int depth, json::parse_event_t, const json&) {
        constexpr int most_depth = 32;  // copying and printing use the stack
        if (depth > most_depth) {
            fail("{} is damaged: it has too many keys or levels", file.string());
        }
        return true;
    };
    json contents = json::parse(read_bytes(file, 64 * megabyte), shallow, false);
    require(contents.is_object(), "{} is damaged: it is not a JSON object", file.string());
    return contents;
}

json their_config(const Path& folder) {
    json config = read_their_json(folder / "config.json");
    const json generating = read_their_json(folder / "generation_config.json");
    for (const char* key : {"eos_token_id", "decoder_start_token_id", "forced_bos_token_id"}) {
        if (const json& value = entry_of(generating, key); !value.is_null()) {
            config[key] = value;
        }
    }
    return config;
}

const json& entry_of(const json& object, std::string_view key) {
    static const json nothing;
    const auto found = object.find(std::string(key));
    return found == object.end() ? nothing : *found;
}

Size TheirConfig::whole(const std::string& key, Size usual) const {
    const json& value = entry_of(json_, key);
    require(value.is_null() || (value.is_number_unsigned() && value <= 1000000000),
            "{} must be a whole number", key);
    return value.is_null() ? usual : value.get<Size>();
}

double TheirConfig::number(const std::string& key, double usual) const {
    const json& value = entry_of(json_, key);
    require(value.is_null() || value.is_number(), "{} must be a number", key);
    return value.is_null() ? usual : value.get<double>();
}

bool TheirConfig::truth(const std::string& key, bool usual) const {
    const json& value = entry_of(json_, key);
    require(value.is_null() || value.is_boolean(), "{} must be true or false", key);
    return value.is_null() ? usual : value.get<bool>();
}

std::string TheirConfig::text(const std::string& key, const std::string& usual) const {
    const json& value = entry_of(json_, key);
    require(value.is_null() || value.is_string(), "{} must be a string", key);
    return value.is_null() ? usual : value.get<std::string>();
}

void TheirConfig::expect(const std::string& key, const json& implemented) const {
    const json& value = entry_of(json_, key);
    require(value.empty() || value == implemented, "Clearhead does not implement {} = {:.100}", key,
            value.dump(-1, ' ', true));
}

TokenId TheirConfig::token(const std::string& key, TokenId usual, Size vocabulary,
                           TokenId otherwise) const {
    const Ids ids = tokens(key, usual, vocabulary);
    return ids.empty() ? otherwise : ids.front();
}

Ids TheirConfig::tokens(const std::string& key, TokenId usual, Size vocabulary) const {
    const json value = json_.contains(key) ? json_.at(key) : json(usual);
    Ids ids;
    for (const json& id : value.is_array() ? value : json::array({value})) {
        if (id.is_number_unsigned() && id.get<Size>() < vocabulary) {
            ids.push_back(id.get<Size>());
        }
    }
    return ids;
}

}  // namespace clearhead::detail
