/// @file
/// How runs of the first edition turned files into examples. A stored one must get the same again.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead::first_edition {

/// Each file is one document, whatever it holds.
Lines read_documents(const std::vector<std::string>& files);

/// Holds out the last twentieth of the text, or 50 kB if that is less.
Documents hold_out(Lines documents);

/// The tokeniser as it read all training text. A published one took the names of its special tokens
/// for those tokens, and its unknown token for a word. One of ours knew of no such names.
std::shared_ptr<const Tokenizer> for_examples(std::shared_ptr<const Tokenizer> tokenizer,
                                              bool published);

}  // namespace clearhead::first_edition
