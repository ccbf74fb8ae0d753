/// @file
/// Teaching a model to give each text a label. A corpus's sources are the texts, and its targets
/// their labels.
#pragma once

#include "clearhead/runs/lesson.hpp"
#include "clearhead/text/hold_out.hpp"

namespace clearhead {

/// Holds out a tenth of each label's different texts, or fewer if that would be over about 600.
Documents hold_out_labelled(const Corpus& labelled);

/// The loss is the cross-entropy of the class_logits(), with every label counting equally in all.
std::shared_ptr<Lesson> label_lesson(Documents labelled);

/// Tables that mark the classifier on the `valid` texts, beside a WordCounts that has read the
/// `train` ones. Texts are cut to `limit` tokens, unless that is 0.
std::string label_report(const TextModel& classifier, const Documents& labelled, Size limit = 0,
                         Size threads = 0);

}  // namespace clearhead
