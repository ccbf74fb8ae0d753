/// @file
/// How a chat model expects a conversation to be written down.
#pragma once

#include <string>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// A turn is `open`, the speaker's role, the `gap`, the text, `close` and the `ending`. The
/// defaults give ChatML.
struct ChatLayout {
    TokenId open = start_id;  ///< The control token before a turn.
    TokenId close = end_id;   ///< The one after it, with which the model ends an answer.
    std::string system = {};  ///< The system prompt of a conversation that brings none.

    // Only some published layouts change these.
    Ids before = {};            ///< Tokens before the first turn.
    Ids after_role = {};        ///< A control token between a role and the gap.
    std::string gap = "\n";     ///< Before a turn's text.
    std::string ending = "\n";  ///< After a turn.
    std::string preamble = {};  ///< Opens the system prompt, even one that the conversation brings.
    bool trims = false;         ///< Whether a text loses the white space at its two ends.
    bool thinks = false;        ///< Whether the newest answer opens with its working, between tags.

    bool operator==(const ChatLayout&) const = default;  ///< The same in all.
};

}  // namespace clearhead
