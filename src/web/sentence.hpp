/// @file
/// The reader's sentence, for the panels that run the shipped model.
#pragma once

#include <string>

#include "clearhead/decode/translator.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::web {

/// Its ids. A sentence that is blank or too long is an error.
inline Ids read_sentence(const Translator& translator, const std::string& sentence) {
    Ids source = translator.encode(sentence);
    require(source.size() > 1, "the sentence is blank");  // 1 is the end token alone
    return source;
}

}  // namespace clearhead::web
