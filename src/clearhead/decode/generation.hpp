/// @file
/// A prompt in, and new text out as it is made.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/sliding.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// How to write.
struct Generation {
    Size tokens = 100;               ///< The most to add. The end token stops it sooner.
    SamplingSettings sampling = {};  ///< How each is drawn.
    std::uint64_t seed = 1;          ///< Decides the draws.
    Size beam = 0;          ///< If not 0, a beam of this width searches, and nothing is drawn.
    bool laid_out = false;  ///< Whether the prompt spells all its special tokens, as a chat does.
    std::function<void(std::string_view)> show = {};  ///< Is given the text, in whole characters.
    SlidingPredictor::Notice notice = {};             ///< Is told when the context overflows.
    Size threads = 0;  ///< That share each large product; 0 for all cores.
};

/// What was written.
struct Generated {
    Ids tokens = {};        ///< Without the end token.
    std::string text = {};  ///< All that was shown.
    bool ended = false;     ///< Whether the model chose to stop.
};

/// A decoder continues the prompt, and an encoder-decoder answers it.
Generated generate(const TextModel& model, std::string_view prompt, const Generation& how = {});

}  // namespace clearhead
