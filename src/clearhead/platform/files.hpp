/// @file
/// Whole files in and out, and where the project's own data lies.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clearhead {

using Path = std::filesystem::path;  ///< A file or a folder.

/// A device, a pipe, or a name for an open file such as /dev/stdout: written to, and not replaced.
bool is_stream(const Path& path);

/// The file's bytes.
std::string read_file(const Path& path);

/// Creates the folder and those above it, unless they exist.
void create_folder(const Path& folder);

/// Replaces the file, creating its folder if need be. The bytes go to a temporary file that is
/// then renamed, so a crash or a full disk leaves the old file whole.
void write_file(const Path& path, std::string_view bytes);

/// The same for bytes that lie in several places, so that nobody need make a joined copy.
void write_pieces(const Path& path, const std::vector<std::string_view>& pieces);

/// Adds the bytes to the end of the file. If they do not all fit, none is added.
void append_to_file(const Path& path, std::string_view bytes);

/// The folder with the built-in corpus, the presets and the trained model: `$CLEARHEAD_DATA` if
/// that is set, then `../share/clearhead` from the running program if that exists, and otherwise
/// the data of the installation or the source tree that the program was built with.
Path data_folder();

namespace detail {
bool fall_back_on_data_in(const char* folder) noexcept;
// An installation can be moved, so only find_package() knows where it is. It tells us this way.
#ifdef CLEARHEAD_INSTALLED_DATA
inline const bool uses_installed_data = fall_back_on_data_in(CLEARHEAD_INSTALLED_DATA);
#endif
}  // namespace detail

}  // namespace clearhead
