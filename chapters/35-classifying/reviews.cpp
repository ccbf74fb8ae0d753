#include "reviews.hpp"

#include <fmt/format.h>

namespace clearhead::ch35 {
namespace {

std::string clause(bool pleased, Random& random) {
    static const Lines things{"soup", "bread", "room", "bed", "view", "music", "coffee", "garden"};
    static const Lines praise{"good", "great", "lovely", "fine", "pleasant"};
    static const Lines blame{"bad", "poor", "awful", "dull", "terrible"};
    const bool negated = random.below(2) == 1;
    const std::string& thing = things[random.below(things.size())];
    const std::string& word = (pleased != negated ? praise : blame)[random.below(praise.size())];
    return fmt::format("the {} was {}{}", thing, negated ? "not " : "", word);
}

}  // namespace

Corpus made_reviews(Size count, Random& random) {
    Corpus reviews;
    for (Size i = 0; i < count; ++i) {
        const bool pleased = random.below(2) == 1;
        const std::string first = random.below(4) > 0 ? clause(!pleased, random) + " but " : "";
        reviews.source.push_back(first + clause(pleased, random));
        reviews.target.emplace_back(pleased ? "pleased" : "displeased");
    }
    return reviews;
}

}  // namespace clearhead::ch35
