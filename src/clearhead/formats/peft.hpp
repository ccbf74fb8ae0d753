/// @file
/// An adapter on a published model, in the form that Hugging Face's PEFT loads.
#pragma once

#include "clearhead/formats/model_folder.hpp"

namespace clearhead {

/// Writes the LoRA run's adapter_config.json and adapter_model.safetensors into `folder`.
void export_to_peft(const ModelFolder& run, const Path& folder);

}  // namespace clearhead
