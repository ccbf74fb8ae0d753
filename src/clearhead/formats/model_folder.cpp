#include "clearhead/formats/model_folder.hpp"

#include <future>
#include <string>
#include <utility>

#include "clearhead/formats/base_place.hpp"
#include "clearhead/formats/config_json.hpp"
#include "clearhead/formats/import/packed_copy.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/own_model.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/platform/replacing.hpp"

namespace clearhead {
namespace {

using detail::config_file;

std::shared_ptr<const Tokenizer> read_tokenizer(const Path& folder, bool published,
                                                Edition edition) {
    return published ? import_tokenizer(folder, edition) : detail::read_own_tokenizer(folder);
}

void require_tokenizer_fits(const TextModel& model, const Path& folder) {
    const Size tokens = model.tokenizer->size();
    const Size vocabulary =
        std::visit([](const auto& any) { return any.config().vocabulary; }, model.network);
    const bool has_mask =
        model.architecture() == Architecture::encoder_only && vocabulary == tokens + 1;
    require(tokens == vocabulary || has_mask, "{} has {} tokens, but the model beside it has {}",
            (folder / tokenizer_file).string(), tokens, vocabulary);
}

ModelFolder read_whole(const Path& folder, FolderKind kind, Edition edition, Size bits) {
    // transformers would apply it, so the model without it would not be what its user means.
    require(!is_taken(folder / "adapter_config.json"),
            "{} holds an adapter in PEFT's format (adapter_config.json), which Clearhead does not "
            "read; merge it with PEFT's merge_and_unload(), and save that in a new folder",
            folder.string());
    require(kind != FolderKind::nothing, "there is no model in {}: it has no config.json",
            folder.string());
    const bool published = kind == FolderKind::published;
    // A large vocabulary takes about as long to read as the weights do, so both are read at once.
    // But in fewer bits memory is short, and the weights can reuse what its JSON needed.
    const bool at_once = published && bits == 0;
    auto tokenizer = std::async(
        at_once ? std::launch::async | std::launch::deferred : std::launch::deferred, [&] {
            return is_taken(folder / tokenizer_file) ? read_tokenizer(folder, published, edition)
                                                     : nullptr;
        });
    if (bits > 0) {
        tokenizer.wait();
    }
    TextModel model =
        published ? TextModel{import_network(folder, bits)} : detail::read_own_model(folder);
    if (published) {
        const detail::PackedNote note = detail::read_packed_note(folder);
        model.labels = note.labels;
        if (note.chat) {
            model.use_chat_layout(*note.chat);
        }
    } else if (bits > 0) {
        round_weights(model.model().parameters(), bits);
    }
    model.headless = published && model.architecture() == Architecture::encoder_only &&
                     !model.single_stack().config().output_layer;
    model.tokenizer = tokenizer.get();
    if (model.tokenizer) {
        require_tokenizer_fits(model, folder);
    }
    return {folder, folder, published, std::move(model)};
}

/// The first of the places that holds the adapter's base. If none does, the first one's fault.
ModelFolder find_base(const Path& folder, const Adaptation& adaptation,
                      const std::vector<Path>& places) {
    std::string fault;
    for (const Path& place : places) {
        try {
            const FolderKind kind = kind_of_folder(place);
            if (kind == FolderKind::own || kind == FolderKind::published) {
                ModelFolder base = read_whole(place, kind, adaptation.edition(), 0);
                require_base_of(adaptation, base.whole, folder, place);
                return base;
            }
        } catch (const Error& error) {
            fault = fault.empty() ? error.what() : fault;
        }
    }
    require(fault.empty(), "{}", fault);
    fail(
        "the base of {} is no longer in {}; fetch it again, or if it has moved, correct \"base\" "
        "in {}",
        folder.string(), adaptation.base, (folder / config_file).string());
}

}  // namespace

FolderKind kind_of_folder(const Path& folder) {
    if (!is_taken(folder / config_file)) {
        return FolderKind::nothing;
    }
    const nlohmann::json config = detail::read_their_json(folder / config_file);
    if (config.contains("base_checksum")) {
        return FolderKind::adapter;
    }
    const bool theirs = config.contains("model_type") && !config.contains("format_version");
    return theirs ? FolderKind::published : FolderKind::own;
}

ModelFolder read_model_folder(const Path& folder, const Path& base, Size bits) {
    const FolderKind kind = kind_of_folder(folder);
    if (kind != FolderKind::adapter) {
        return read_whole(folder, kind, Edition::current, bits);
    }
    const Adaptation adaptation = read_adaptation(folder);
    ModelFolder found =
        find_base(folder, adaptation,
                  base.empty() ? places_of_base(adaptation.base, folder) : std::vector{base});
    if (bits > 0) {  // only now, since the checksum is that of the base as it is stored
        round_weights(found.whole.model().parameters(), bits);
    }
    return {folder,          found.path,
            found.published, std::move(found.whole),
            adaptation,      read_learned(adaptation, folder)};
}

TextModel merged(const ModelFolder& folder) {
    TextModel model = folder.whole;
    if (folder.adaptation) {
        apply_adaptation(*folder.adaptation, folder.learned, folder.path, model);
    }
    return model;
}

void save_compact(const ModelFolder& folder, Size bits, const Path& out) {
    const TextModel model = merged(folder);
    if (!folder.published) {
        save_text_model(model, out, bits > 0 ? Precision::single : Precision::half);
        return;
    }
    require(bits > 0, "{} is a published model or rests on one; give --bits 8 or --bits 4",
            folder.path.string());
    round_weights(model.model().parameters(), bits);  // any that an adapter has replaced
    replace_files(out, [&](const Path& draft) {
        detail::write_packed_copy(model, bits, folder.base, draft);
    });
}

TextModel chat_model(const ModelFolder& folder) {
    TextModel model = merged(folder);
    model.require_token_head();
    if (!model.chat) {
        const auto layout =
            folder.published ? import_chat_layout(folder.base, model.reader()) : std::nullopt;
        require(layout.has_value(),
                "{} has no chat template, so it was not trained to chat; train --chat can teach it",
                folder.path.string());
        model.use_chat_layout(layout.value_or(ChatLayout{}));
    }
    return model;
}

TextModel open_model(const Path& folder) {
    return merged(read_model_folder(folder));
}

TextModel open_model(const Path& folder, Architecture expected) {
    TextModel model = open_model(folder);
    require(model.architecture() == expected,
            "{} describes a model that is \"{}\", but here the architecture must be {}",
            (folder / config_file).string(), architecture_choices.name(model.architecture()),
            architecture_choices.name(expected));
    return model;
}

std::shared_ptr<const Tokenizer> open_tokenizer(const Path& folder) {
    const FolderKind kind = kind_of_folder(folder);
    return kind == FolderKind::adapter
               ? read_model_folder(folder).whole.tokenizer
               : read_tokenizer(folder, kind == FolderKind::published, Edition::current);
}

void require_room_for_model(const Path& folder) {
    for (const char* name : {config_file, detail::weights_file, tokenizer_file}) {
        require(!is_taken(resolved(folder) / name),
                "{} already holds a model's {}; name a new folder", folder.string(), name);
    }
}

void save_text_model(const TextModel& model, const Path& folder, Precision precision) {
    replace_files(folder,
                  [&](const Path& draft) { detail::write_own_model(model, draft, precision); });
}

}  // namespace clearhead
