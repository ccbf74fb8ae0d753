// sentence-transformers lists, in modules.json, the steps that follow a model's last layer.
#include <algorithm>
#include <map>

#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/reading.hpp"
#include "clearhead/platform/replacing.hpp"

namespace clearhead {
namespace {

Pooling pooling_in(const Path& file) {
    require(is_taken(file), "{} is missing; fetch the model again", file.string());
    const nlohmann::json settings = detail::read_their_json(file);
    detail::TheirConfig(settings).expect("include_prompt", true);
    std::string mode = detail::TheirConfig(settings).text("pooling_mode", "");
    for (const auto& [key, value] : settings.items()) {  // older files have a flag for each mode
        if (key.starts_with("pooling_mode_") && value == true) {
            mode += key.substr(std::string_view("pooling_mode_").size());
        }
    }
    const std::map<std::string, Pooling> kinds{{"mean", Pooling::mean},
                                               {"mean_tokens", Pooling::mean},
                                               {"cls", Pooling::first},
                                               {"cls_token", Pooling::first},
                                               {"lasttoken", Pooling::last}};
    require(kinds.contains(mode), "{}: Clearhead does not implement the pooling '{}'",
            file.string(), mode);
    return kinds.at(mode);
}

}  // namespace

Embedder import_embedder(const Path& folder, Embedder usual) {
    const Path file = folder / "modules.json";
    if (!is_taken(file)) {
        return usual;
    }
    const auto modules =
        nlohmann::json::parse(detail::read_bytes(file, detail::megabyte), {}, false);
    require(modules.is_array(), "{} is damaged: it is not a JSON list", file.string());
    Embedder how = usual;
    for (const nlohmann::json& entry : modules) {
        const std::string type = detail::TheirConfig(entry).text("type", "");
        const Path place = detail::TheirConfig(entry).text("path", "");
        require(place == place.filename() && place != "..",
                "{} is damaged: it must name folders beside it", file.string());
        if (type.ends_with(".Pooling")) {
            how.pooling = pooling_in(folder / place / "config.json");
        } else if (type.ends_with(".Normalize")) {
            how.unit_length = true;
        } else {
            require(type.ends_with(".Transformer"), "{}: Clearhead does not implement {}",
                    file.string(), type);
        }
    }
    const auto own = detail::read_their_json(folder / "sentence_bert_config.json");
    const auto shared = detail::read_their_json(folder / "config_sentence_transformers.json");
    const auto tokenizer = detail::read_their_json(folder / "tokenizer_config.json");
    detail::TheirConfig(own).expect("do_lower_case", false);
    detail::TheirConfig(shared).expect("default_prompt_name", nullptr);
    const double longest = detail::TheirConfig(tokenizer).number("model_max_length", 0);
    how.max_length = detail::TheirConfig(own).whole(
        "max_seq_length", static_cast<Size>(std::clamp(longest, 0.0, 1e6)));
    return how;
}

}  // namespace clearhead
