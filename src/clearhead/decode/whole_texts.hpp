/// @file
/// From each text to one vector, or to one label.
#pragma once

#include "clearhead/models/classifier.hpp"
#include "clearhead/text/lines.hpp"

namespace clearhead {

/// Texts as an encoder or a decoder reads them.
struct WholeTexts {
    std::vector<Ids> ids = {};       ///< With the tokens that open and close an input.
    std::vector<Size> cut = {};      ///< Which of them lost their ending,
    std::vector<Size> unspelt = {};  ///< and which hold the tokeniser's unknown token.
};

/// Each text is cut to `limit` tokens, or to the model's own limit if that is lower or this is 0.
WholeTexts read_whole_texts(const TextModel& model, const Lines& texts, Size limit = 0);

/// How a model's makers want its vectors to be made.
struct Embedder {
    Pooling pooling = Pooling::mean;  ///< Which tokens count.
    bool unit_length = false;         ///< Whether a vector is divided by its length.
    Size max_length = 0;              ///< For read_whole_texts().
};

/// [texts, d_model].
Matrix text_vectors(const TextModel& model, const std::vector<Ids>& texts, const Embedder& how,
                    Size threads = 0);

/// The logits of each text's labels, [texts, labels].
Matrix label_logits(const TextModel& classifier, const std::vector<Ids>& texts, Size threads = 0);

}  // namespace clearhead
