/// @file
/// Telling the user why a translation may be wrong.
#pragma once

#include <string>

#include "clearhead/decode/translator.hpp"

namespace clearhead::cli {

/// Writes on standard error: every cut, and the first line that raises each kind of doubt.
class Notes {
  public:
    explicit Notes(const Translator& translator) : translator_(translator) {}

    /// Says whatever there is to say about this line.
    void consider(Size number, const std::string& line, const Translation& translation);

  private:
    const Translator& translator_;
    bool told_of_characters_ = false;
};

}  // namespace clearhead::cli
