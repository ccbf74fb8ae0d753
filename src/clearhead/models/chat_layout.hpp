/// @file
/// How a chat model expects a conversation to be written down.
#pragma once

#include <string>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// The layout ChatML. A turn is `open`, the speaker's role, a line break, the text, `close` and
/// another line break.
struct ChatLayout {
    TokenId open = start_id;  ///< The control token before a turn.
    TokenId close = end_id;   ///< The one after it, with which the model ends an answer.
    std::string system = {};  ///< The system prompt of a conversation that brings none.
};

}  // namespace clearhead
