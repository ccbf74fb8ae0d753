#include "clearhead/formats/import/packed_copy.hpp"

#include "clearhead/formats/config_json.hpp"
#include "clearhead/formats/format.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/import/their_weights.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/platform/replacing.hpp"

namespace clearhead::detail {

PackedNote read_packed_note(const Path& folder) {
    const nlohmann::ordered_json note =
        entry_of(read_their_json(folder / config_file), "quantization_config");
    if (!note.contains("quant_method") || note.at("quant_method") != "clearhead") {
        return {};
    }
    require_known_format(TheirConfig(note).whole("format_version", 0), folder / config_file);
    return blaming(folder / config_file, [&] {
        require(note.at("bits") == 8 || note.at("bits") == 4, "bits must be 8 or 4");
        return PackedNote{note.at("bits"), read_labels(note), read_chat_layout(note)};
    });
}

void write_packed_copy(const TextModel& model, Size bits, const Path& base, const Path& folder) {
    for (const auto& entry : std::filesystem::directory_iterator(base)) {
        const Path name = entry.path().filename();
        if ((name.extension() == ".json" || name.extension() == ".jinja") &&
            name != "model.safetensors.index.json") {
            write_file(folder / name, read_file(entry.path()));
        } else if (name.string().ends_with("Pooling") && is_taken(entry.path() / config_file)) {
            write_file(folder / name / config_file, read_file(entry.path() / config_file));
        }
    }
    nlohmann::ordered_json note{
        {"quant_method", "clearhead"}, {"format_version", 3}, {"bits", bits}};
    write_labels_and_chat(note, model.labels, model.chat);
    nlohmann::json config = read_their_json(base / config_file);
    config["quantization_config"] = note;
    write_file(folder / config_file, config.dump(2) + "\n");
    save_weights(model.model().parameters(), folder / packed_file);
}

}  // namespace clearhead::detail
