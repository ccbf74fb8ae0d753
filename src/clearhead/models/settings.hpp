/// @file
/// The one list of a model's settings.
#pragma once

#include <vector>

#include "clearhead/models/config.hpp"
#include "clearhead/models/setting.hpp"

namespace clearhead {

/// A Transformer's settings. They refer to the config, so it must outlive them.
std::vector<Setting> settings_of(ModelConfig& config);
/// Those of a single stack.
std::vector<Setting> settings_of(StackConfig& config);

/// The rank of LoRA, which belongs to a run and to an adapter's folder, and not to a model.
Setting lora_setting(Size& rank);

}  // namespace clearhead
