#include "clearhead/text/byte_bpe.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <vector>

#include "clearhead/platform/characters.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"

namespace clearhead {
namespace {

/// L for a letter or an accent, N for a digit, Z for white space, and P for anything else.
char kind_of(const detail::Character& c) {
    if (c.code == detail::malformed) {
        return 'P';
    }
    const char category =
        '\t' <= c.code && c.code <= '\r' ? 'Z' : detail::general_category(c.code)[0];
    return category == 'M'                                         ? 'L'
           : category == 'L' || category == 'N' || category == 'Z' ? category
                                                                   : 'P';
}

template <typename Use>
void for_each_chunk(std::string_view text, const Use& use) {
    while (!text.empty()) {
        const std::string_view chunk = first_chunk(text);
        use(chunk);
        text.remove_prefix(chunk.size());
    }
}

}  // namespace

std::string_view first_chunk(std::string_view text) {
    constexpr Size most_bytes = 48;  // or a script without spaces would be slow to merge
    const auto at = [&](Size i) { return detail::first_character(text.substr(i)); };
    const auto opens_word = [&](Size i) {
        return text[i] == ' ' && i + 1 < text.size() && kind_of(at(i + 1)) != 'Z';
    };
    Size end = opens_word(0) ? 1 : 0;
    const char kind = kind_of(at(end));
    while (end < std::min(text.size(), most_bytes) && kind_of(at(end)) == kind &&
           !opens_word(end)) {
        end += at(end).bytes.size();
    }
    return text.substr(0, end);
}

ByteBpe ByteBpe::learn(const Lines& documents, Size size) {
    constexpr Size sample = 2000000;
    constexpr Size stretch = 10000;
    const Size bytes = total_bytes(documents);
    std::map<std::string_view, Size> counts;
    Size passed = 0;
    for (const std::string& document : documents) {
        for_each_chunk(document, [&](std::string_view chunk) {
            if (passed / stretch % (bytes / sample + 1) == 0) {
                ++counts[chunk];
            }
            passed += chunk.size();
        });
    }
    std::vector<WordCount> chunks;
    chunks.reserve(counts.size());
    for (const auto& [chunk, count] : counts) {
        chunks.push_back({std::string(chunk), count});
    }
    return ByteBpe(Bpe::learn_from_counts(chunks, size));
}

Ids ByteBpe::encode(std::string_view text) const {
    constexpr Size most_remembered = 500000;
    std::unordered_map<std::string_view, Ids> known;  // most words come again and again
    Ids ids;
    for_each_chunk(text, [&](std::string_view chunk) {
        if (known.size() >= most_remembered) {
            known.clear();
        }
        Ids& tokens = known[chunk];
        if (tokens.empty()) {
            merging_.append_chunk(tokens, chunk);
        }
        ids.insert(ids.end(), tokens.begin(), tokens.end());
    });
    return ids;
}

Ids ByteBpe::read_raw(std::string_view text) const {
    const std::vector<std::string_view> documents = split_documents(text);
    Ids ids = encode(documents.front());
    for (Size i = 1; i < documents.size(); ++i) {
        const Ids next = encode(documents[i]);
        ids.push_back(end_id);
        ids.insert(ids.end(), next.begin(), next.end());
    }
    return ids;
}

std::string ByteBpe::decode(const Ids& ids) const {
    std::string text;
    for (const TokenId id : ids) {
        text += spelling(id);
    }
    return repair_utf8(text);
}

}  // namespace clearhead
