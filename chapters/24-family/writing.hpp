/// @file
/// Writing captions with the decoder.
#pragma once

#include <vector>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/models/decoder_only.hpp"

namespace clearhead::ch24 {

/// `count` captions, each of which is the prompt and a sampled continuation in known words.
std::vector<Ids> write_captions(const DecoderOnly& decoder, const Ids& prompt, Size count,
                                const SamplingSettings& settings, Size seed);

}  // namespace clearhead::ch24
