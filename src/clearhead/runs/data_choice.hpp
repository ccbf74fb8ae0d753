/// @file
/// Where a run's text comes from: a folder, named files, or the built-in corpus.
#pragma once

#include <string>
#include <vector>

#include "clearhead/formats/documents.hpp"
#include "clearhead/formats/edition.hpp"
#include "clearhead/formats/pairs.hpp"
#include "clearhead/runs/recipe.hpp"
#include "clearhead/tensor/types.hpp"
#include "clearhead/text/corpus.hpp"
#include "clearhead/text/hold_out.hpp"

namespace clearhead {

/// The two files of one split, or its one file of pairs. All are empty if there is no such split.
struct FilePair {
    std::string source = {};  ///< One sentence a line.
    std::string target = {};  ///< Their translations.
    std::string pairs = {};   ///< Instead of those two: see read_pairs().
    std::string lines = {};   ///< Or text with no source, for a single stack.
    std::vector<std::string> text =
        {};  ///< Or files and folders of documents, for a language model.

    /// Whether no file has been named.
    bool empty() const { return source.empty() && pairs.empty() && lines.empty() && text.empty(); }
};

/// What the data flags of `clearhead train` say. With no folder and no files, it is the built-in
/// corpus.
struct DataChoice {
    std::string folder = {};             ///< Holds files with Multi30k's names.
    std::string pair = "de-en";          ///< The languages, for a folder or the built-in corpus.
    FilePair train = {};                 ///< Instead of a folder.
    FilePair valid = {};                 ///< Optional.
    FilePair test = {};                  ///< Optional.
    PairsLayout layout = {};             ///< Of every file of pairs.
    TextFormat format = {};              ///< Of every file.
    Edition edition = Edition::current;  ///< Of the run that is to read them.

    /// Whether no text has been named.
    bool built_in() const { return folder.empty() && train.empty(); }

    /// Refuses held-out files without training files, which would otherwise be passed over.
    void require_training_text() const;

    /// The split's text, which is empty if the split is optional and absent. Unless `quiet`, says
    /// on standard error how a file of pairs was understood.
    Corpus read(Split split, bool quiet = false) const;

    /// The training and the validation text. Documents that come with no such text give up some
    /// pieces.
    Documents read_for_training(bool quiet = false) const;

    /// Refuses a recipe that cannot learn from this kind of text.
    void require_fit(const Recipe& recipe) const;
};

/// The first `count` pairs, or all if there are fewer or `count` is 0.
Corpus first_pairs(Corpus corpus, Size count);

}  // namespace clearhead
