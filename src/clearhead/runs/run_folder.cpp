#include "clearhead/runs/run_folder.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "clearhead/formats/base_place.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// A file that a run writes, and words that stand near its beginning.
struct OwnFile {
    const char* name;
    const char* mark;

    bool is_in(const Path& folder) const { return has_mark(folder / name, mark); }
};

constexpr OwnFile config{"config.json", "\"format_version\""};
constexpr OwnFile checkpoint{checkpoint_file, "\"format_version\""};
constexpr OwnFile table{"metrics.csv", "gradient_norm"};
constexpr OwnFile curves{"curves.svg", "Loss per token"};
constexpr std::array own_files{OwnFile{recipe_file, "smoothing_spread"},
                               OwnFile{"tokenizer.json", "\"format_version\""},
                               OwnFile{"model.safetensors", "\"crc32\""},
                               config,
                               checkpoint,
                               table,
                               curves};

/// As a folder does when its first save was killed.
bool holds_only_a_draft(const Path& folder) {
    std::error_code no_folder;
    const auto is_draft = [](const auto& entry) {
        return entry.path().filename().string().starts_with(".clearhead");
    };
    const std::filesystem::directory_iterator entries(folder, no_folder);
    return !no_folder && std::all_of(begin(entries), end(entries), is_draft);
}

}  // namespace

Path place_of_run(const Path& folder) {
    finish_replacing(folder);
    finish_replacing(folder / unfinished_run);
    return is_taken(folder / unfinished_run / checkpoint_file) ? folder / unfinished_run : folder;
}

bool check_run_folder(const Path& folder, Existing existing) {
    const Path real = resolved(folder);
    const bool has_newer_run = place_of_run(real) != real;
    // One sound file vouches for the rest, so that a damaged run can still be replaced.
    const bool has_model = config.is_in(real);
    const bool has_run = is_taken(real / checkpoint_file) && (has_model || checkpoint.is_in(real));
    const auto require_ours = [&](const char* name, bool is_ours) {
        require(is_ours || !is_taken(real / name),
                "{} is no part of a run, and training would replace it; move it, or name another "
                "folder",
                (folder / name).string());
    };
    for (const OwnFile& file : own_files) {
        require_ours(file.name, has_run || (has_model && file.is_in(real)));
    }
    require_ours(preferences_file, has_mark(real / preferences_file, "Held-out answers"));
    require_ours(base_copy, has_mark(real / config.name, "base_checksum"));
    require_ours(unfinished_run, has_newer_run || holds_only_a_draft(real / unfinished_run));
    if (has_newer_run && existing == Existing::resume) {
        return true;
    }
    require(!has_run || existing != Existing::refuse,
            "{} already holds a run; add --resume to carry on or --overwrite to start again",
            folder.string());
    require(has_run || !has_model || existing == Existing::overwrite,
            "{} already holds a model, and no checkpoint to resume; add --overwrite to replace it",
            folder.string());
    return has_run && existing == Existing::resume;
}

RunWriter::RunWriter(Path folder, bool resumes)
    : folder_(std::move(folder)), place_(place_of_run(folder_)), starts_anew_(!resumes) {
    if (!resumes && (is_taken(folder_ / config.name) || is_taken(folder_ / checkpoint_file))) {
        place_ = folder_ / unfinished_run;
    }
}

RunWriter::~RunWriter() {
    std::error_code not_empty;
    std::filesystem::remove(folder_ / unfinished_run, not_empty);
}

void RunWriter::save(const Metrics& metrics, bool last,
                     const std::function<void(const Path&)>& write) {
    if (std::exchange(starts_anew_, false)) {
        abandon();  // an earlier attempt to replace the model
    }
    const bool whole_table = last || rows_ == 0;
    replace_files(place_, [&](const Path& draft) {
        write(draft);
        write_file(draft / curves.name, curves_svg(metrics));
        if (whole_table) {
            write_file(draft / table.name, metrics_csv(metrics));
        }
    });
    if (!whole_table) {
        append_to_file(place_ / table.name, metrics_rows(metrics, rows_));
    }
    rows_ = metrics.size();
}

void RunWriter::finish() {
    if (!spares_a_model()) {
        return;
    }
    std::vector<Path> stale;  // an adapter has no tokeniser, and a whole model no base
    for (const char* name : {"tokenizer.json", base_copy, preferences_file}) {
        if (!is_taken(place_ / name)) {
            stale.push_back(folder_ / name);
        }
    }
    move_files_up(std::exchange(place_, folder_), folder_);
    for (const Path& path : stale) {
        std::filesystem::remove_all(path);
    }
}

void RunWriter::abandon() {
    std::filesystem::remove_all(folder_ / unfinished_run);
}

}  // namespace clearhead
