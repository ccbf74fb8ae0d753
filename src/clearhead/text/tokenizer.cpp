#include "clearhead/text/tokenizer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

std::vector<std::string> Tokenizer::pieces(const Ids& ids) const {
    std::vector<std::string> all;
    all.reserve(ids.size());
    for (const TokenId id : ids) {
        all.push_back(piece(id));
    }
    return all;
}

Ids Tokenizer::read(std::string_view text) const {
    return conventions().verbatim ? encode(text) : encode(visible(text));
}

bool Tokenizer::loses_text(const Ids& ids) const {
    const std::optional<TokenId> unknown = conventions().unknown;
    return unknown && std::ranges::find(ids, *unknown) != ids.end();
}

Ids Tokenizer::unless_lossy(Ids ids, std::string_view text, std::string_view where) const {
    if (!loses_text(ids)) {
        return ids;
    }
    constexpr Size most_named = 10;
    std::set<std::string> seen;
    std::vector<std::string> lost;
    for (const std::string& character : split_characters(text)) {
        if (lost.size() < most_named && seen.insert(character).second &&
            loses_text(encode(character))) {
            lost.push_back(printable(character));
        }
    }
    require(!lost.empty(), "{} has a word that this model's tokeniser cannot spell", where);
    fail("{} has characters that this model's tokeniser lacks: {}", where, fmt::join(lost, " "));
}

Ids Tokenizer::framed(const Ids& ids) const {
    Conventions frame = conventions();
    frame.before.insert(frame.before.end(), ids.begin(), ids.end());
    frame.before.insert(frame.before.end(), frame.after.begin(), frame.after.end());
    return frame.before;
}

Ids Tokenizer::closed(Ids ids) const {
    if (const std::optional<TokenId> end = conventions().end) {
        ids.push_back(*end);
    }
    return ids;
}

Ids with_end(Ids ids) {
    ids.push_back(end_id);
    return ids;
}

namespace detail {

Spellings::Spellings() : bytes_{"", " <unk>", "", ""} {}

TokenId Spellings::add(std::string bytes) {
    bytes_.push_back(std::move(bytes));
    return bytes_.size() - 1;
}

const std::string& Spellings::bytes(TokenId id) const {
    require(id < size(), "token {} is not in a vocabulary of {}", id, size());
    return bytes_[id];
}

std::string Spellings::decode(const Ids& ids) const {
    std::string text;
    for (const TokenId id : ids) {
        text += bytes(id);
    }
    std::erase(text, '\0');               // a model may choose any byte,
    return normalise(repair_utf8(text));  // even a line break or half a character
}

std::string Spellings::piece(TokenId id) const {
    constexpr std::array<const char*, special_tokens> names{"<pad>", "<unk>", "<s>", "</s>"};
    return id < special_tokens ? names[id] : printable(bytes(id));
}

}  // namespace detail

}  // namespace clearhead
