/// @file
/// How an adapter says where its base is, in words that outlast a move and tell nothing of the
/// user.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clearhead/platform/files.hpp"

namespace clearhead {

/// The folder in which an adapter keeps a copy of its base, if that is one of ours and may change.
constexpr const char* base_copy = "base-copy";

/// "OWNER/MODEL", if the folder is a revision in a cache of Hugging Face's hub.
std::optional<std::string> hub_name_of(const Path& model);

/// That name, if the cache is the usual one. Otherwise the path from the folder `from`, or from `~`
/// if that would pass through the name of the user's home folder.
std::string name_of_base(const Path& base, const Path& from);

/// Where a base of this name may be, the likeliest first. Its checksum tells which is right.
std::vector<Path> places_of_base(const std::string& name, const Path& adapter);

}  // namespace clearhead
