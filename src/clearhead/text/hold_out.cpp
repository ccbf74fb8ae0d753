#include "clearhead/text/hold_out.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "clearhead/tensor/random.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"

namespace clearhead {
namespace {

/// A place to cut at or soon after `place`: the start of a line, or else of a word or a character.
Size cut_near(std::string_view text, Size place, Size reach) {
    const std::string_view ahead = text.substr(place, reach);
    if (const Size line_end = ahead.find('\n'); line_end != ahead.npos) {
        return place + line_end + 1;
    }
    const Size space = ahead.find(' ');
    return space != ahead.npos ? place + space : whole_characters(text.substr(0, place));
}

/// Where a piece of about `length` bytes begins and ends. It leaves most of a document to be
/// learned, unless that is one of many short ones, which are better kept whole.
std::pair<Size, Size> piece_at(std::string_view text, Size place, Size length, bool one_of_many) {
    if (one_of_many && text.size() <= length) {
        return {0, text.size()};
    }
    length = std::min(length, text.size() / 3);
    place = std::min(place, text.size() - length);
    const Size first = cut_near(text, place, length / 4);
    return {first, cut_near(text, std::min(first + length, text.size()), length / 4)};
}

}  // namespace

Corpus without_sources(Lines texts) {
    return {Lines(texts.size()), std::move(texts)};
}

Documents hold_out(const Lines& documents) {
    const Size bytes = total_bytes(documents);
    const Size wanted = std::clamp<Size>(bytes / 20, std::min<Size>(bytes / 10, 2000), 50000);
    if (wanted == 0) {
        return {without_sources(documents), {}};
    }
    const Size length = std::max(wanted / 20, std::min<Size>(wanted, 100));
    const Size stride = bytes / wanted;  // bytes of text for each that is held out

    Lines kept;
    Lines held;
    Size next = length * (stride - 1) / 2;  // where a piece is due, counted from this document
    for (const std::string_view text : documents) {
        std::string rest;
        std::string pieces;
        Size done = 0;
        while (next < text.size()) {
            const auto [start, end] = piece_at(text, next, length, documents.size() >= 100);
            const Size first = std::max(start, done);
            const Size last = std::max(end, first);
            rest += text.substr(done, first - done);
            pieces += text.substr(first, last - first);
            done = last;
            next += std::max<Size>(last - first, 1) * stride;
        }
        next -= text.size();
        kept.push_back(std::move(rest += text.substr(done)));
        held.push_back(std::move(pieces));
    }
    std::erase(kept, "");
    std::erase(held, "");
    return {without_sources(std::move(kept)), without_sources(std::move(held))};
}

std::vector<bool> held_out_records(const Lines& texts, const std::vector<Size>& classes,
                                   Size most) {
    std::vector<std::uint64_t> lots;  // a random number that follows from the text
    std::map<Size, std::set<std::uint64_t>> by_class;
    for (Size i = 0; i < texts.size(); ++i) {
        lots.push_back(mix(0, lowercase(normalise(visible(texts[i])))));
        by_class[classes.at(i)].insert(lots.back());
    }
    const double share =
        std::min(0.1, static_cast<double>(most) / static_cast<double>(lots.size()));
    std::set<std::uint64_t> drawn;
    for (const auto& [label, own] : by_class) {
        const long count = std::lround(share * static_cast<double>(own.size()));
        drawn.insert(own.begin(), std::next(own.begin(), own.size() < 5 ? 0 : std::max(count, 1L)));
    }
    std::vector<bool> held(lots.size());
    std::transform(lots.begin(), lots.end(), held.begin(),
                   [&](std::uint64_t lot) { return drawn.contains(lot); });
    return held;
}

}  // namespace clearhead
