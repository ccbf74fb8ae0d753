/// @file
/// A prompt in, and new text out as it is made.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/sliding.hpp"
#include "clearhead/decode/text_stream.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// How to write.
struct Generation {
    Size tokens = 100;               ///< The most to add. The end token stops it sooner.
    SamplingSettings sampling = {};  ///< How each is drawn.
    std::uint64_t seed = 1;          ///< Decides the draws.
    Size beam = 0;               ///< If not 0, a beam of this width searches, and nothing is drawn.
    TextStream::Show show = {};  ///< Is given the text, in whole characters.
    SlidingPredictor::Notice notice = {};  ///< Is told when the context overflows.
    Size threads = 0;                      ///< That share each large product; 0 for all cores.
};

/// A decoder continues the prompt, and an encoder-decoder answers it. In the prompt, the name of a
/// special token stands for that token.
Generated generate(const TextModel& model, std::string_view prompt, const Generation& how = {});

/// A decoder's reply to a conversation that is laid out already, which must fit in its context.
Generated reply(const TextModel& model, const Ids& conversation, const Generation& how = {});

}  // namespace clearhead
