#include "clearhead/platform/replacing.hpp"

#include <array>
#include <fstream>
#include <set>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_folder = ".clearhead-draft";  // its files are still being written
constexpr const char* whole_folder = ".clearhead-whole";  // the same folder, once they are whole

/// Whether a model folder has a file of this name, or may come to have one.
bool is_kept_for_a_model(const Path& file) {
    const std::set<Path> names{"config.json", "tokenizer.json", "model.safetensors",
                               "checkpoint.safetensors"};
    const Path folder = file.parent_path();
    const bool is_shard = file.filename().string().starts_with("model-0");
    return (is_shard || names.contains(file.filename())) &&
           (is_taken(folder / "config.json") || is_taken(folder / "checkpoint.safetensors"));
}

}  // namespace

Path resolved(const Path& path) {
    require(!path.empty(), "the name of a file or folder is empty");
    std::error_code unknown;
    const Path real = fs::weakly_canonical(fs::absolute(path), unknown);
    return unknown ? path : real;
}

bool is_taken(const Path& path) {
    std::error_code unknown;
    return fs::exists(fs::symlink_status(path, unknown));
}

bool has_mark(const Path& file, std::string_view mark) {
    std::error_code unknown;
    std::array<char, 4096> opening{};
    if (fs::is_regular_file(file, unknown)) {
        std::ifstream(file, std::ios::binary).read(opening.data(), opening.size());
    }
    return std::string_view(opening.data(), opening.size()).find(mark) != std::string_view::npos;
}

void require_replaceable(const Path& file, const std::function<bool(const Path&)>& is_ours) {
    const Path real = resolved(file);
    require(!is_kept_for_a_model(real) && !is_kept_for_a_model(file),
            "{} could replace a model's own file; choose another name", file.string());
    std::error_code unknown;
    const bool holds_nothing = !fs::is_regular_file(real, unknown) || fs::is_empty(real, unknown);
    require(holds_nothing || is_stream(file) || is_ours(real),
            "{} exists, and this command did not write it; choose a new name", file.string());
}

void require_new_folder(const Path& folder) {
    const Path real = resolved(folder);
    require(!is_taken(real) || (fs::is_directory(real) && fs::is_empty(real)),
            "{} is not empty; name a new folder", folder.string());
}

void replace_files(const Path& folder, const std::function<void(const Path& draft)>& write) {
    finish_replacing(folder);
    const Path draft = folder / draft_folder;
    std::error_code problem;
    fs::remove_all(draft, problem);
    fs::create_directories(draft, problem);
    require(!problem, "cannot write in {}: {}", folder.string(), problem.message());
    try {
        write(draft);
    } catch (...) {
        fs::remove_all(draft, problem);
        throw;
    }
    move_files_up(draft, folder);
}

void move_files_up(const Path& whole, const Path& folder) {
    fs::rename(whole, folder / whole_folder);  // from here on, a crash loses nothing
    finish_replacing(folder);
}

void finish_replacing(const Path& folder) {
    const Path whole = folder / whole_folder;
    // Backwards through the alphabet, so that config.json follows the weights and the tokeniser.
    std::set<Path, std::greater<>> names;
    std::error_code problem;
    for (const auto& entry : fs::directory_iterator(whole, problem)) {
        names.insert(entry.path().filename());
    }
    for (const Path& name : names) {
        if (fs::is_directory(whole / name, problem)) {  // renaming replaces only an empty one
            fs::remove_all(folder / name, problem);
        }
        fs::rename(whole / name, folder / name, problem);
        require(!problem || !is_taken(whole / name), "cannot write {}: {}",
                (folder / name).string(), problem.message());
    }
    fs::remove(whole, problem);
}

}  // namespace clearhead
