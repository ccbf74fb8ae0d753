#include "clearhead/text/bpe.hpp"

#include <set>
#include <unordered_map>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/words.hpp"

namespace clearhead {

namespace {

/// The word itself, unless it is longer than a token may be. Thai has no spaces, so a whole line is
/// one word, and we learn from its parts.
std::vector<std::string> short_parts(const std::string& word) {
    constexpr Size part_bytes = 64;  // each merge is a pass over the parts that hold its pair
    if (word.size() <= longest_piece) {
        return {word};
    }
    if (word.size() > longest_chunk) {
        return {};
    }
    std::vector<std::string> parts{word.starts_with(' ') ? " " : ""};
    for (const std::string& character : split_characters(word)) {
        if (parts.back().size() >= part_bytes) {
            parts.emplace_back();
        }
        parts.back() += character;
    }
    return parts;
}

/// The distinct words of a corpus, and how often each pair of tokens stands side by side in them.
/// A merge changes few words, so only those are counted again.
class PairCounts {
  public:
    explicit PairCounts(const std::vector<WordCount>& chunks) {
        const auto any = [](TokenId) { return true; };
        for (const auto& [word, count] : chunks) {
            for (const std::string& part : short_parts(word)) {
                words_.push_back({byte_tokens(part), static_cast<long>(count)});
                count_pairs(words_.size() - 1, +1, any);
                list_pairs(words_.size() - 1, any);
            }
        }
        rank_changes();
    }

    bool empty() const { return ranking_.empty(); }

    Merge commonest() const {
        const auto& [negative_count, pair] = *ranking_.begin();
        return {pair, static_cast<Size>(-negative_count)};
    }

    void merge(TokenPair pair, TokenId merged) {
        const auto affected = [&](TokenId id) {
            return id == pair.first || id == pair.second || id == merged;
        };
        for (const Size index : std::exchange(pairs_[pair].words, {})) {
            count_pairs(index, -1, affected);
            merge_pair(words_[index].tokens, pair, merged);
            count_pairs(index, +1, affected);
            list_pairs(index, [&](TokenId id) { return id == merged; });
        }
        rank_changes();
    }

  private:
    struct Word {
        Ids tokens;
        long count;
    };
    struct Occurrences {
        long count = 0;
        std::vector<Size> words;  // those that have held the pair; some may have lost it since
    };

    /// Counts those of a word's pairs that have a token which is `chosen`.
    template <typename Test>
    void count_pairs(Size index, long sign, const Test& chosen) {
        const auto& [tokens, count] = words_[index];
        for (Size i = 0; i + 1 < tokens.size(); ++i) {
            if (chosen(tokens[i]) || chosen(tokens[i + 1])) {
                changes_[{tokens[i], tokens[i + 1]}] += sign * count;
            }
        }
    }

    /// Lists the word under each such pair.
    template <typename Test>
    void list_pairs(Size index, const Test& chosen) {
        const Ids& tokens = words_[index].tokens;
        for (Size i = 0; i + 1 < tokens.size(); ++i) {
            if (chosen(tokens[i]) || chosen(tokens[i + 1])) {
                std::vector<Size>& holders = pairs_[{tokens[i], tokens[i + 1]}].words;
                if (holders.empty() || holders.back() != index) {
                    holders.push_back(index);
                }
            }
        }
    }

    void rank_changes() {
        for (const auto& [pair, change] : std::exchange(changes_, {})) {
            if (change == 0) {
                continue;
            }
            long& count = pairs_[pair].count;
            ranking_.erase({-count, pair});
            count += change;
            if (count > 0) {
                ranking_.insert({-count, pair});
            }
        }
    }

    std::vector<Word> words_;
    std::unordered_map<TokenPair, Occurrences, HashPair> pairs_;
    std::unordered_map<TokenPair, long, HashPair> changes_;
    std::set<std::pair<long, TokenPair>> ranking_;  // by minus the count, so the commonest is first
};

}  // namespace

Bpe Bpe::learn(const Lines& lines, Size size) {
    return learn_from_counts(count_words(lines), size);
}

Bpe Bpe::learn_from_counts(const std::vector<WordCount>& chunks, Size size) {
    require(size >= first_merge_id,
            "a BPE vocabulary needs at least {} tokens for the bytes and the special ones, not {}",
            first_merge_id, size);
    PairCounts counts(chunks);
    std::vector<Merge> merges;
    for (TokenId id = first_merge_id; id < size && !counts.empty(); ++id) {
        merges.push_back(counts.commonest());
        counts.merge(merges.back().pair, id);
    }
    return Bpe(std::move(merges));
}

}  // namespace clearhead
