/// @file
/// The documents that a language model learns from: files, folders of them, or records.
#pragma once

#include <string>
#include <vector>

#include "clearhead/platform/files.hpp"
#include "clearhead/text/lines.hpp"

namespace clearhead {

/// How the files are written.
struct TextFormat {
    std::string encoding = {};  ///< As iconv names it; empty for UTF-8.
    bool as_is = false;         ///< Whether JSON, tables and HTML are to be learned as they stand.
};

/// A file's texts: the `text` of each record or row if it is JSON or a table, or else all of it.
/// Markup is an error.
Lines read_texts(const Path& file, const TextFormat& format = {});

/// The texts of these files, and of all files within these folders in the order of their names, cut
/// at each `<|endoftext|>`. Blank ones are left out, and it is an error if none remains.
Lines read_documents(const std::vector<std::string>& paths, const TextFormat& format = {});

}  // namespace clearhead
