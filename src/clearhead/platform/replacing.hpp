/// @file
/// Which files may be replaced, and how to replace several at once.
#pragma once

#include <functional>
#include <string_view>

#include "clearhead/platform/files.hpp"

namespace clearhead {

/// The absolute path with its links and ".." followed, even through folders yet to be made.
Path resolved(const Path& path);

/// Whether anything has this name, be it only a broken link.
bool is_taken(const Path& path);

/// Whether `mark` stands in the file's first few kilobytes. This is how we know our own files.
bool has_mark(const Path& file, std::string_view mark);

/// Refuses to replace anything but an empty file or our own earlier output, which `is_ours` knows.
/// A name that a model beside it may need is refused too.
void require_replaceable(const Path& file, const std::function<bool(const Path&)>& is_ours);

/// Refuses a folder that holds anything, and a name that is not a folder's.
void require_new_folder(const Path& folder);

/// Replaces several files of a folder, or none. `write` is given an empty folder to write them in,
/// and they take their places only once all are whole.
void replace_files(const Path& folder, const std::function<void(const Path& draft)>& write);

/// Moves everything in `whole`, which lies within the folder, to its place there: all or nothing.
void move_files_up(const Path& whole, const Path& folder);

/// Completes a replace_files() that was killed while its files were taking their places.
void finish_replacing(const Path& folder);

}  // namespace clearhead
