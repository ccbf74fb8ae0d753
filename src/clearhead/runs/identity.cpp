#include "clearhead/runs/identity.hpp"

#include <fmt/format.h>

namespace clearhead::detail {

RunIdentity settings_identity(Recipe recipe) {
    RunIdentity identity;
    for (const Setting& setting : settings_of(recipe)) {
        if (!setting.may_change) {
            identity[setting.name] = setting.get();
        }
    }
    return identity;
}

RunIdentity completed(RunIdentity stored) {
    stored.insert({{origin_key, "random"}, {invisible_key, "kept"}, {edition_key, "1"}});
    stored.merge(settings_identity(Recipe{}));
    return stored;
}

Edition edition_of(const RunIdentity& stored) {
    return stored.at(edition_key) == "1" ? Edition::first : Edition::current;
}

std::string with_fingerprint(const std::string& what, std::uint64_t fingerprint) {
    return fmt::format("{} (fingerprint {:016x})", what, fingerprint);
}

std::string identity_of(const Examples& examples) {
    std::uint64_t fingerprint = 0;
    for (const Example& example : examples) {
        for (const Ids* side : {&example.source, &example.target}) {
            for (const TokenId id : *side) {
                fingerprint = mix(fingerprint, id);
            }
        }
    }
    return with_fingerprint(fmt::format("{} pairs", examples.size()), fingerprint);
}

}  // namespace clearhead::detail
