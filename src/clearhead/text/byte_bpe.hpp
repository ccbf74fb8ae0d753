/// @file
/// Chapter 15's merges for a language model, which must give back every byte of its text.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "clearhead/text/bpe.hpp"

namespace clearhead {

/// The start of a text that is not empty, up to where merges must stop: a run of letters, of digits
/// or of other signs with one space before it, or a run of white space.
std::string_view first_chunk(std::string_view text);

/// Nothing is normalised, so `decode(encode(text))` is `text` for any UTF-8.
class ByteBpe : public Tokenizer {
  public:
    explicit ByteBpe(Bpe merging) : merging_(std::move(merging)) {}

    /// As Bpe::learn(). Of a long text it reads 2 MB, in stretches that are spread evenly.
    static ByteBpe learn(const Lines& documents, Size size);

    const Bpe& merging() const { return merging_; }  ///< What it does within a chunk.

    Size size() const override { return merging_.size(); }
    Ids encode(std::string_view text) const override;
    Ids read_raw(std::string_view text) const override;
    std::string decode(const Ids& ids) const override;
    std::string piece(TokenId id) const override { return merging_.piece(id); }
    std::string spelling(TokenId id) const override { return merging_.spelling(id); }
    Conventions conventions() const override {
        return {.verbatim = true, .after = {}, .target_start = {}};
    }

  private:
    Bpe merging_;
};

}  // namespace clearhead
