/// @file
/// What a translator remembers of its training text, beside its weights.
#pragma once

#include <map>
#include <string>

namespace clearhead {

/// The defaults stand for a model that has no record.
struct Experience {
    double length_ratio = 2;      ///< The most target tokens for each source token, and at least 2.
    std::string characters = {};  ///< Each one that it met, in order; empty if that is not known.
    bool paragraphs = false;      ///< Whether its sources often held several sentences.
    /// For a published model that learned several tasks: the words that ask for each, by a name
    /// such as "en-de".
    std::map<std::string, std::string> tasks = {};

    bool operator==(const Experience&) const = default;  ///< The same in both.
};

}  // namespace clearhead
