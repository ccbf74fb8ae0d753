#include "clearhead/train/freeze.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

namespace {

/// The larger parts: each stack and table, each layer, and each kind of block within a layer.
std::set<std::string> main_parts(const Parameters& parameters) {
    std::set<std::string> parts;
    for (const Parameter& parameter : parameters.all()) {
        std::string spaced = parameter.name;
        std::ranges::replace(spaced, '.', ' ');
        const std::vector<std::string> words = split_words(spaced);
        parts.insert(words[0]);
        if (words.size() > 2) {
            parts.insert(words[0] + "." + words[1]);
        }
        if (words.size() > 3) {
            parts.insert(words[2]);
        }
    }
    return parts;
}

}  // namespace

std::vector<std::string> split_names(std::string_view list) {
    const auto allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_., ").find(c) != std::string_view::npos;
    };
    require(std::ranges::all_of(list, allowed),
            "freeze must be names with commas between, such as embedding,decoder.0, not '{}'",
            list);
    std::string spaced(list);
    std::ranges::replace(spaced, ',', ' ');
    return split_words(spaced);
}

bool belongs_to(const std::string& weight, const std::string& part) {
    return ("." + weight + ".").find("." + part + ".") != std::string::npos;
}

Parameters without(const Parameters& parameters, std::string_view frozen) {
    std::vector<Parameter> learning = parameters.all();
    for (const std::string& part : split_names(frozen)) {
        const auto inside = [&](const Parameter& weight) { return belongs_to(weight.name, part); };
        require(std::ranges::any_of(parameters.all(), inside),
                "cannot freeze '{}', which is no part of this model; it has {}", part,
                fmt::join(main_parts(parameters), ", "));
        std::erase_if(learning, inside);
    }
    require(!learning.empty(), "every weight is frozen, so there is nothing to learn");
    return parameters.only(std::move(learning));
}

std::vector<Parameter> frozen_weights(const Parameters& all, const Parameters& learning) {
    std::set<std::uint64_t> ids;
    for (const Parameter& weight : learning.all()) {
        ids.insert(weight.tensor.id());
    }
    std::vector<Parameter> frozen = all.all();
    std::erase_if(frozen,
                  [&](const Parameter& weight) { return ids.contains(weight.tensor.id()); });
    return frozen;
}

}  // namespace clearhead
