/// @file
/// A model with its tokeniser: text in, text out.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clearhead/decode/beam.hpp"
#include "clearhead/text/corpus.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {

/// One line's translation.
struct Translation {
    std::string text = {};  ///< Whole characters only.
    bool cut = false;       ///< Whether it met the limit on its length before its end token.
};

/// The number of tokens at which a Translator cuts off its output for a source of this length.
Size longest_output(const Transformer& model, Size source_tokens, const BeamSettings& beam);

/// Everything that is needed to translate.
struct Translator {
    /// The ids of a line's visible() text, with the end token. A line that is too long for the
    /// model, or that its tokeniser cannot spell, is an error, in which `where` says which line it
    /// was.
    Ids encode(std::string_view line, std::string_view where = "the sentence") const;

    /// The same for a line that has been turned into ids already.
    Ids closed(Ids ids, std::string_view where) const;

    /// What the model is given for a line: its sentences one at a time, each with the task, unless
    /// the model has learned from paragraphs. A blank line gives nothing.
    Lines inputs_for(std::string_view line, std::string_view where = "the sentence") const;

    /// Sets `task` to the words that ask a published model for a pair of languages, such as
    /// "en-de".
    void choose_pair(const std::string& pair);

    /// One line out for each line in; a blank line gives a blank line. A beam of 1 is greedy
    /// decoding, and 0 threads means all cores.
    Lines translate(const Lines& lines, const BeamSettings& beam = {}, Size threads = 0) const;

    /// The same, with word of each cut. Errors count the lines from `first_line`.
    std::vector<Translation> translations(const Lines& lines, const BeamSettings& beam = {},
                                          Size threads = 0, Size first_line = 1) const;

    /// The text of a search's output.
    Translation spell(const Ids& output) const;

    /// The ids of one sentence's translation, with the end token if the model reached it.
    Ids translate_ids(const Ids& source, const BeamSettings& beam = {}) const;

    /// For each pair, the natural logarithm of the probability that the model gives to the target,
    /// its end token included.
    std::vector<double> score(const Corpus& pairs, Size threads = 0) const;

    Transformer model;                           ///< The weights.
    std::shared_ptr<const Tokenizer> tokenizer;  ///< For both languages.
    std::string task = {};                       ///< Is put before each sentence.
};

}  // namespace clearhead
