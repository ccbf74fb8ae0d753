/// @file
/// A classifier that only counts words, which any other should beat.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// Naive Bayes, with 1 added to every count, and with all classes equally likely beforehand.
class WordCounts {
  public:
    explicit WordCounts(Size classes) : totals_(classes) {}

    void add(std::string_view text, Size label);  ///< Counts the words of one text.

    /// The class under which the text's words are likeliest. Unknown words are passed over.
    Size guess(std::string_view text) const;

  private:
    std::map<std::string, std::map<Size, double>> counts_;  // [word][class]
    std::vector<double> totals_;                            // [class]
};

}  // namespace clearhead
