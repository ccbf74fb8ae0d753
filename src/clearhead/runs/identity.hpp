/// @file
/// What must stay the same when a run is resumed.
#pragma once

#include <cstdint>
#include <string>

#include "clearhead/formats/edition.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/runs/recipe.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead::detail {

constexpr const char* origin_key = "the starting point";       ///< "random", or a fingerprint.
constexpr const char* invisible_key = "invisible characters";  ///< "ignored" or "kept".
constexpr const char* frozen_key = "the frozen part";  ///< If the checkpoint leaves that out.
constexpr const char* edition_key = "edition";         ///< The number of an Edition.

/// The edition of a completed() identity.
Edition edition_of(const RunIdentity& stored);

/// The settings that may not change.
RunIdentity settings_identity(Recipe recipe);

/// A stored identity with the keys that its release did not know, at the values that they then had.
RunIdentity completed(RunIdentity stored);

/// As "12 pairs (fingerprint 00c0ffee…)".
std::string with_fingerprint(const std::string& what, std::uint64_t fingerprint);

/// The examples' number and fingerprint.
std::string identity_of(const Examples& examples);

}  // namespace clearhead::detail
