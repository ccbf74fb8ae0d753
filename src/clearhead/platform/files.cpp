#include "clearhead/platform/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <limits>

#include "clearhead/platform/os.hpp"
#include "clearhead/platform/reading.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// Puts a renaming on the disk, so that files survive a power cut in the order of their writing.
/// Not every file system can, and the file is whole either way.
void sync_folder_of(const Path& path) {
    const detail::File folder(std::fopen((path.parent_path() / ".").string().c_str(), "r"));
    if (folder) {
        detail::put_on_disk(folder.get());
    }
}

}  // namespace

bool is_stream(const Path& path) {
    std::error_code unknown;
    const bool special = path.string().starts_with("/dev/") || path.string().starts_with("/proc/");
    return std::filesystem::is_other(path, unknown) ||
           (special && std::filesystem::is_symlink(path, unknown));
}

std::string read_file(const Path& path) {
    return detail::read_bytes(path, std::numeric_limits<Size>::max());
}

void create_folder(const Path& folder) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    require(!problem, "cannot create the folder {}: {}", folder.string(), problem.message());
}

void write_file(const Path& path, std::string_view bytes) {
    write_pieces(path, {bytes});
}

void write_pieces(const Path& path, const std::vector<std::string_view>& pieces) {
    require(!path.empty(), "cannot write a file that has no name");
    if (path.has_parent_path()) {
        create_folder(path.parent_path());
    }
    const bool in_place = is_stream(path);
    const Path draft = in_place ? path : Path(path.string() + ".clearhead-draft");
    detail::File file(std::fopen(draft.string().c_str(), in_place ? "ab" : "wb"));
    const auto write = [&](std::string_view bytes) {
        return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
    };
    const bool written = file && std::ranges::all_of(pieces, write) &&
                         std::fflush(file.get()) == 0 &&
                         (in_place || detail::put_on_disk(file.get()));
    std::error_code problem(written ? 0 : errno, std::generic_category());
    file.reset();  // Windows renames no file that is open
    if (written && !in_place) {
        std::filesystem::rename(draft, path, problem);
    }
    if (!written || problem) {
        std::error_code ignored;
        std::filesystem::remove(in_place ? Path() : draft, ignored);
        fail("cannot write {}: {}", path.string(), problem.message());
    }
    sync_folder_of(path);
}

void append_to_file(const Path& path, std::string_view bytes) {
    std::error_code ignored;
    const auto size = std::filesystem::file_size(path, ignored);
    if (!(std::ofstream(path, std::ios::binary | std::ios::app) << bytes << std::flush)) {
        const std::string cause = std::strerror(errno);
        std::filesystem::resize_file(path, size, ignored);
        fail("cannot write {}: {}", path.string(), cause);
    }
}

}  // namespace clearhead
