/// @file
/// Reviews that a program makes from model-written patterns.
#pragma once

#include "clearhead/tensor/random.hpp"
#include "clearhead/text/corpus.hpp"

namespace clearhead::ch35 {

/// Such as "the soup was not bad", with the label "pleased" or "displeased". Of two clauses, the
/// one after "but" decides. Every word is as likely under one label as under the other.
Corpus made_reviews(Size count, Random& random);

}  // namespace clearhead::ch35
