#include "clearhead/formats/base_place.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "clearhead/platform/replacing.hpp"

namespace clearhead {
namespace {

Path from_environment(const char* variable, const Path& usual = {}) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0' ? Path(value) : usual;
}

/// Where the hub's client keeps a model's revisions.
Path revisions_of(std::string name) {
    const Path caches = from_environment("XDG_CACHE_HOME", from_environment("HOME") / ".cache");
    const Path hub = from_environment("HF_HUB_CACHE",
                                      from_environment("HF_HOME", caches / "huggingface") / "hub");
    if (const auto slash = name.find('/'); slash != name.npos) {
        name.replace(slash, 1, "--");
    }
    return hub / ("models--" + name) / "snapshots";
}

bool lies_within(const Path& path, const Path& folder) {
    const Path way = path.lexically_relative(folder);
    return !way.empty() && *way.begin() != "..";
}

std::set<Path> contents_of(const Path& folder) {
    std::error_code missing;
    return {std::filesystem::directory_iterator(folder, missing), {}};
}

}  // namespace

std::optional<std::string> hub_name_of(const Path& model) {
    const Path revisions = resolved(model / ".").parent_path();
    std::string name = revisions.parent_path().filename().string();
    if (revisions.filename() != "snapshots" || !name.starts_with("models--")) {
        return std::nullopt;
    }
    name.erase(0, name.find("--") + 2);
    return name.find("--") == name.npos ? name : name.replace(name.find("--"), 2, "/");
}

std::string name_of_base(const Path& base, const Path& from) {
    const Path place = resolved(base);
    const std::optional<std::string> name = hub_name_of(base);
    if (name && lies_within(place, resolved(revisions_of(*name)))) {
        return *name;
    }
    const Path home = resolved(from_environment("HOME", "/"));
    if (lies_within(place, home) && !lies_within(resolved(from), home)) {
        return ("~" / place.lexically_relative(home)).generic_string();
    }
    return place.lexically_relative(resolved(from)).generic_string();
}

std::vector<Path> places_of_base(const std::string& name, const Path& adapter) {
    const Path named = name.starts_with("~/") ? from_environment("HOME") / name.substr(2)
                                              : (resolved(adapter) / name).lexically_normal();
    std::vector<Path> places{adapter / base_copy, named};
    const auto add = [&](const Path& place) {
        if (is_taken(place) && std::ranges::find(places, place) == places.end()) {
            places.push_back(place);
        }
    };
    std::ranges::for_each(contents_of(revisions_of(name)), add);
    if (hub_name_of(named)) {
        std::ranges::for_each(contents_of(resolved(named).parent_path()), add);
    }
    // A folder above the adapter may have been renamed or moved, and the base with it.
    Path ending;
    for (Path rest = named; rest.has_relative_path(); rest = rest.parent_path()) {
        ending = ending.empty() ? rest.filename() : rest.filename() / ending;
        for (Path above = resolved(adapter); above.has_relative_path();
             above = above.parent_path()) {
            add(above.parent_path() / ending);
        }
    }
    return places;
}

}  // namespace clearhead
