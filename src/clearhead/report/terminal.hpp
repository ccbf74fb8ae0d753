/// @file
/// Printing text that comes from a model, a file or a user. A terminal would obey its escape codes.
#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

namespace clearhead {

/// Prints a result on standard output. A file or a pipe gets every byte. A terminal gets U+FFFD in
/// place of each control character but the tab and the line break.
void print_text(std::string_view text);

/// Prints a line of news on standard error, with no such control characters. A log that cannot be
/// written is no reason to stop working, so that is not an error.
void tell_line(std::string_view line);

/// The same for a message that is yet to be formatted.
template <typename... Values>
void tell(fmt::format_string<Values...> message, Values&&... values) {
    tell_line(fmt::format(message, std::forward<Values>(values)...));
}

}  // namespace clearhead
