/// @file
/// The little Unicode that tokenisers and BLEU need. All text is UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// Whether every byte is part of a well-formed character.
bool is_utf8(std::string_view bytes);

/// Replaces each byte that is not part of a well-formed character with U+FFFD.
std::string repair_utf8(std::string_view bytes);

/// How many of the bytes are left without a last character that is still to be completed.
Size whole_characters(std::string_view bytes);

/// One spelling for text that looks the same: composed characters (NFC), one plain space for each
/// run of white space, and none at either end. Invalid UTF-8 is an error.
std::string normalise(std::string_view text);

/// The text without soft hyphens, zero-width spaces, marks of direction and control characters.
/// The joiners, selectors and tags that emoji and scripts other than Latin need are kept.
std::string visible(std::string_view text);

/// Each character that is not white space.
std::vector<std::string> split_characters(std::string_view text);

/// A plain space for each space outside ASCII, such as a no-break one. Nothing else changes.
std::string plain_spaces(std::string_view text);

/// The stretches between white space, as Python's `str.split()` finds them.
std::vector<std::string> split_words(std::string_view text);

/// Normalises the text and cuts it into runs of letters, of digits and of other signs. A chunk
/// keeps the space before it and the first is given one: "Hi, you" is " Hi", "," and " you".
std::vector<std::string> split_chunks(std::string_view text);

/// Lower case, as Python's `str.lower()` writes it.
std::string lowercase(std::string_view text);

/// The text with ASCII in place of the full-width forms that East Asian keyboards type.
std::string plain_widths(std::string_view text);

/// Makes any bytes visible: a space becomes ▁, and a control character, a part of a character or
/// a real ▁ is spelt in bytes, such as `<0xC3>`.
std::string printable(std::string_view bytes);

}  // namespace clearhead
