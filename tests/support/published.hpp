/// The tiny published models in tests/published.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/refusal.hpp"

namespace clearhead::test {

inline std::string tiny(const std::string& name) {
    return source_path("tests/published/" + name);
}

/// A copy of one, to be changed.
struct TinyCopy {
    explicit TinyCopy(const std::string& name) { std::filesystem::copy(tiny(name), folder.path()); }

    /// Applies a JSON merge patch to a file, which need not exist.
    void patch(const std::string& file, const std::string& changes) const {
        const bool exists = std::filesystem::exists(folder / file);
        nlohmann::json contents = nlohmann::json::parse(exists ? read_file(folder / file) : "{}");
        contents.merge_patch(nlohmann::json::parse(changes));
        write_file(folder / file, contents.dump());
    }

    ScratchFolder folder;
};

}  // namespace clearhead::test
