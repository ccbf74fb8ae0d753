/// @file
/// Opening and saving a model's folder: one of ours, a published one, or an adapter on either.
#pragma once

#include <memory>
#include <optional>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/safetensors.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// Everything that a model's folder holds or names.
struct ModelFolder {
    Path path;        ///< The folder itself.
    Path base;        ///< Where the whole model lies: for an adapter, in another folder.
    bool published;   ///< Whether that one is in the format of transformers.
    TextModel whole;  ///< That model, with its tokeniser if it has one.
    std::optional<Adaptation> adaptation = {};  ///< What an adapter says of its base,
    TensorFile learned = {};                    ///< and its numbers, which `whole` lacks.
};

/// Reads the folder, and an adapter's base. That is looked for in `base`, if one is given. Unless
/// `bits` is 0, the large weights are rounded to so many, on the threads that UsingProducts allows.
ModelFolder read_model_folder(const Path& folder, const Path& base = {}, Size bits = 0);

/// The model that the folder stands for. Any adapter is merged into the weights of `whole`.
TextModel merged(const ModelFolder& folder);

/// The same with its chat layout, or that of its published template. It is an error if it has none.
TextModel chat_model(const ModelFolder& folder);

/// Whatever model the folder holds, with its tokeniser if it has one.
TextModel open_model(const Path& folder);

/// The same, where any other architecture is an error that names both.
TextModel open_model(const Path& folder, Architecture expected);

/// The tokeniser alone.
std::shared_ptr<const Tokenizer> open_tokenizer(const Path& folder);

/// What config.json says that a folder holds.
enum class FolderKind { nothing, own, published, adapter };

/// Reads only config.json.
FolderKind kind_of_folder(const Path& folder);

/// Saves a copy with no checkpoint, and with any adapter merged in. `bits` is what the folder was
/// read with. If that is 0, a model of our own is saved in half precision.
void save_compact(const ModelFolder& folder, Size bits, const Path& out);

/// Refuses a folder in which saving a model would replace a file.
void require_room_for_model(const Path& folder);

/// Replaces the folder's files, all or none. A model that they could not hold whole is an error.
void save_text_model(const TextModel& model, const Path& folder,
                     Precision precision = Precision::single);

}  // namespace clearhead
