/// @file
/// From documents to a language model's examples.
#pragma once

#include <string_view>
#include <vector>

#include "clearhead/text/batches.hpp"

namespace clearhead {

/// How many bytes the texts have together.
Size total_bytes(const Lines& texts);

/// The stretches before, between and after any `<|endoftext|>` and the line break that follows it.
std::vector<std::string_view> split_documents(std::string_view text);

/// Closes each document with the end token, joins them all, and cuts them every `length` tokens.
Examples windows(const Lines& documents, const Tokenizer& tokenizer, Size length);

/// From a loss that is summed over a text, in nats, to one that does not depend on the tokeniser.
double bits_per_byte(double total_loss, Size bytes);

}  // namespace clearhead
