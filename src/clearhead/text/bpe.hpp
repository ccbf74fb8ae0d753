/// @file
/// Byte-pair encoding: common words are one token, rare words are several, and none is unknown.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "clearhead/text/lines.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "clearhead/text/words.hpp"

namespace clearhead {

using TokenPair = std::pair<TokenId, TokenId>;  ///< Two neighbours, left and right.

/// Lets a pair be the key of a hash table.
struct HashPair {
    /// The factor is a prime above any id.
    Size operator()(TokenPair pair) const noexcept { return pair.first * 1000003 + pair.second; }
};

/// One step of learning: two neighbouring tokens become a new one.
struct Merge {
    TokenPair pair;  ///< The tokens that are joined.
    Size count = 0;  ///< How often they were neighbours when they were chosen.
};

/// Ids go to the special tokens, then to the 256 bytes, and from here to the merges in order.
constexpr TokenId first_merge_id = special_tokens + 256;

/// No token is longer than this many bytes.
constexpr Size longest_piece = 256;
/// A chunk of more bytes than this is no word in any script. Nothing is learned from it.
constexpr Size longest_chunk = 4096;

/// One token for each byte of the text.
Ids byte_tokens(std::string_view text);

/// Replaces each occurrence of `pair` with `merged`, from left to right.
void merge_pair(Ids& tokens, TokenPair pair, TokenId merged);

/// A vocabulary of subwords. Merges stay within a chunk (see split_chunks), and every byte has a
/// token, so `decode(encode(text))` is `normalise(text)` for any text without a zero byte.
class Bpe : public Tokenizer {
  public:
    /// Each merge may join only bytes and the results of earlier merges.
    explicit Bpe(std::vector<Merge> merges);

    /// Merges the commonest pair until there are `size` ids, special tokens and bytes included,
    /// or until every word is one token. Of equally common pairs, the one with lower ids wins.
    static Bpe learn(const Lines& lines, Size size);
    /// The same for text that has been cut into chunks in any way.
    static Bpe learn_from_counts(const std::vector<WordCount>& chunks, Size size);

    /// Adds one chunk's tokens to `ids`.
    void append_chunk(Ids& ids, std::string_view chunk) const;

    /// The merges in the order learnt. Number i makes the token `first_merge_id + i`.
    const std::vector<Merge>& merges() const { return merges_; }

    Size size() const override { return spellings_.size(); }
    Ids encode(std::string_view text) const override;
    std::string decode(const Ids& ids) const override { return spellings_.decode(ids); }
    std::string piece(TokenId id) const override { return spellings_.piece(id); }
    std::string spelling(TokenId id) const override { return spellings_.bytes(id); }

  private:
    Ids encode_chunk(std::string_view chunk) const;
    TokenId earliest_merge(const Ids& tokens) const;

    std::vector<Merge> merges_;
    detail::Spellings spellings_;
    std::unordered_map<TokenPair, TokenId, HashPair> merged_ids_;
};

}  // namespace clearhead
