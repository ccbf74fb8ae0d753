/// @file
/// Naming a model's heads, knocking them out, and drawing a number for each.
#pragma once

#include <list>
#include <vector>

#include "31-looking-inside/passage.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/report/plot.hpp"

namespace clearhead::ch31 {

/// Some heads, and a number for each.
struct HeadScores {
    Labels heads = {};              ///< Such as "stack.5.self_attention.head.1".
    std::vector<Real> scores = {};  ///< In the same order.

    /// The `count` heads with the highest scores, the highest first.
    Labels best(Size count) const;
    /// The score of one head.
    Real of(const std::string& head) const;
};

/// The heads whose names start in this way, layer by layer.
Labels head_names(const Model& model, const std::string& start = "");

/// A name for a table: "5.1" in a single stack, and otherwise such as "decoder.5.cross.1".
std::string short_name(std::string name);

/// A control for the `chosen` heads: as many, drawn at random from the rest of `all`.
Labels other_heads(Labels all, const Labels& chosen, Random& random);

/// For as long as the result lives, these heads' outputs are 0.
[[nodiscard]] std::list<Probe> knock_out(const Model& model, const Labels& heads);

/// For each head, how much the mean loss rises when it alone is knocked out.
HeadScores knock_out_each(const Model& model, const Passage& passage);

/// A row for each attention, and a column for each of its heads. See HeatMap for `limit`.
Canvas head_map(const std::string& title, const HeadScores& found, double limit = 0);

/// Prints the heads that are missed most, and returns the picture of them all.
Canvas show_knock_outs(const Model& model, const Passage& passage);

}  // namespace clearhead::ch31
