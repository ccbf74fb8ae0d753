/// @file
/// The way from text to token ids and back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// How a tokeniser's models like their text. The defaults suit one sentence a line.
struct Conventions {
    bool verbatim = false;             ///< Whether it is to be given invisible characters too.
    Ids before = {};                   ///< The tokens that open every input,
    Ids after = {end_id};              ///< and those that close it.
    std::optional<TokenId> mask = {};  ///< Stands for a hidden token, if the tokeniser has one.
    std::optional<TokenId> target_start = start_id;  ///< Opens a target, if there is such a side.
    std::optional<TokenId> end = end_id;  ///< Closes a text to be learned, if there is one.
    std::optional<TokenId> unknown = {};  ///< Stands for text that a published one cannot spell.
};

/// A numbered list of pieces of text, and a rule for cutting a sentence into them.
/// A tokeniser never changes once it is made, so threads may share one.
class Tokenizer {
  public:
    virtual ~Tokenizer() = default;

    /// The number of ids, the special tokens included.
    virtual Size size() const = 0;

    /// The ids of the normalised text, with no start or end token. Text stays text, even where it
    /// spells the name of a special token.
    virtual Ids encode(std::string_view text) const = 0;

    /// Joins the pieces, leaving out padding, start and end. Whatever ids a model chooses, the
    /// result is valid UTF-8, and one line if the tokeniser normalises its text.
    virtual std::string decode(const Ids& ids) const = 0;

    /// One token in a form to print, such as `▁dog`, `<0xC3>` or `</s>`.
    virtual std::string piece(TokenId id) const = 0;

    /// The printable form of each token.
    std::vector<std::string> pieces(const Ids& ids) const;

    /// The bytes that a token adds to a text, which may be only part of a character.
    virtual std::string spelling(TokenId id) const { return " " + decode({id}); }

    /// See Conventions.
    virtual Conventions conventions() const { return {}; }
    /// encode(), of the visible() text unless the conventions say otherwise.
    Ids read(std::string_view text) const;
    /// The same for a raw prompt or a document, in which a name such as `<|endoftext|>` stands for
    /// its token.
    virtual Ids read_raw(std::string_view text) const { return read(text); }
    /// Whether the ids hold the `unknown` token, so that some of their text is lost.
    bool loses_text(const Ids& ids) const;
    /// Returns the ids of `text`, unless they lose some of it. The error names the characters, and
    /// calls the text `where`.
    Ids unless_lossy(Ids ids, std::string_view text, std::string_view where) const;
    /// The ids between the tokens that open and close an input.
    Ids framed(const Ids& ids) const;
    /// The ids with this tokeniser's end token after them.
    Ids closed(Ids ids) const;
};

/// The ids followed by the end token.
Ids with_end(Ids ids);

namespace detail {

/// The bytes that each id stands for. Tokenisers differ in how they cut text, but all of them
/// put it together again in the same way.
class Spellings {
  public:
    Spellings();                     ///< Starts with the special tokens.
    TokenId add(std::string bytes);  ///< Gives the bytes the next id.

    Size size() const { return bytes_.size(); }  ///< The number of ids.
    const std::string& bytes(TokenId id) const;  ///< What the token adds to a text.
    std::string decode(const Ids& ids) const;    ///< See Tokenizer::decode.
    std::string piece(TokenId id) const;         ///< See Tokenizer::piece.

  private:
    std::vector<std::string> bytes_;
};

}  // namespace detail
}  // namespace clearhead
