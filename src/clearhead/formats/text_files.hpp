/// @file
/// Text with one sentence a line, from a file or from standard input.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "clearhead/platform/files.hpp"
#include "clearhead/tensor/types.hpp"
#include "clearhead/text/lines.hpp"

namespace clearhead {

/// Cuts `bytes` at every LF or CR LF, and at nothing else, so that two files stay aligned. Gzip is
/// unpacked, a byte order mark is dropped, and UTF-16 that has one is converted. Anything else
/// must be UTF-8, or in the `encoding`, as iconv names it. `name` says in an error where the bytes
/// came from.
Lines split_lines(std::string_view bytes, const std::string& name,
                  const std::string& encoding = "");

/// The lines of a plain or gzipped file.
Lines read_lines(const Path& file, const std::string& encoding = "");

/// The same as one text, whose lines end in LF and may be of any length.
std::string read_text(const Path& file, const std::string& encoding = "");

/// The lines of standard input, up to its end.
Lines read_standard_input(const std::string& encoding = "");

/// Gives `use` the lines that have come whenever standard input pauses, and the rest at its end, so
/// that another program can wait for an answer. Gzip and other encodings are read to their end
/// first.
void follow_standard_input(const std::function<void(const Lines&, Size first_line)>& use,
                           const std::string& encoding = "");

}  // namespace clearhead
