#include "clearhead/text/word_counts.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

std::vector<std::string> counted_words(std::string_view text) {
    std::vector<std::string> words = split_chunks(lowercase(text));
    for (std::string& word : words) {
        std::erase(word, ' ');
    }
    return words;
}

}  // namespace

void WordCounts::add(std::string_view text, Size label) {
    for (const std::string& word : counted_words(text)) {
        ++counts_[word][label];
        ++totals_.at(label);
    }
}

Size WordCounts::guess(std::string_view text) const {
    std::vector<double> log_p(totals_.size());
    for (const std::string& word : counted_words(text)) {
        const auto known = counts_.find(word);
        for (Size c = 0; known != counts_.end() && c < log_p.size(); ++c) {
            const double count = known->second.contains(c) ? known->second.at(c) : 0;
            log_p[c] += std::log((count + 1) / (totals_[c] + static_cast<double>(counts_.size())));
        }
    }
    return static_cast<Size>(std::ranges::max_element(log_p) - log_p.begin());
}

}  // namespace clearhead
