/// @file
/// A run whose model is known to be a translator.
#pragma once

#include "clearhead/decode/translator.hpp"
#include "clearhead/runs/run.hpp"

namespace clearhead {

using TranslationRun = TrainingRun;  ///< Its recipe's architecture is the encoder-decoder.

/// What came of it.
struct TrainedTranslator {
    Translator translator;  ///< Ready to use, even if the run was stopped early.
    TrainingState state;    ///< How far it got.
};

/// train_model(), with the result as a Translator.
TrainedTranslator train_translator(const TranslationRun& run);

}  // namespace clearhead
