/// @file
/// Marking a finished translator, in the same way on every split.
#pragma once

#include "clearhead/decode/translator.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/text/bleu.hpp"
#include "clearhead/train/config.hpp"

namespace clearhead {

/// BLEU of the greedy translations. A source that is too long for the model gets an empty one.
Bleu greedy_bleu(const Translator& translator, const Corpus& corpus, Size threads);

/// A random sample of the examples that a run learned from: those of its first batches, up to
/// `most`. A run of less than an epoch never meets the rest, which would pass for unseen text.
Examples examples_met(const Examples& examples, const TrainingConfig& config, Size most = 1000);

}  // namespace clearhead
