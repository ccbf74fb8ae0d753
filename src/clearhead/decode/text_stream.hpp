/// @file
/// Showing text while it is being written.
#pragma once

#include <functional>
#include <string>

#include "clearhead/text/tokenizer.hpp"

namespace clearhead {

/// What was written.
struct Generated {
    Ids tokens = {};        ///< Without the end token.
    std::string text = {};  ///< All that was shown.
    bool ended = false;     ///< Whether the model chose to stop.
};

/// Turns tokens into text as they come. The tokeniser must outlive it.
class TextStream {
  public:
    using Show = std::function<void(std::string_view)>;  ///< Is given whole characters.

    /// With `skip_space`, a space that opens the first token is not shown.
    TextStream(const Tokenizer& tokenizer, Show show, bool skip_space)
        : tokenizer_(tokenizer), show_(std::move(show)), skip_space_(skip_space) {}

    void add(TokenId token);  ///< Shows as much as the token completes.

    Generated written;  ///< So far.

  private:
    const Tokenizer& tokenizer_;
    Show show_;
    bool skip_space_;
    std::string waiting_;  // the first bytes of a character
};

}  // namespace clearhead
