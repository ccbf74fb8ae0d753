// Chapter 15: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 15
// What you write stands in for its namesake in src/clearhead/text/bpe.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <algorithm>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

void merge_pair(Ids& tokens, TokenPair pair, TokenId merged) {
    // Exercise merge. Change `tokens` itself. A token can be part of only one merge, and the list
    // may be empty.
    fail("exercise merge is not started");
}

/// Starts from bytes and replays the merges in the order in which they were learnt.
Ids Bpe::encode_chunk(std::string_view chunk) const {
    // Exercise encode. Begin with byte_tokens, and merge for as long as earliest_merge below finds
    // something. bpe.hpp says which entry of merges_ makes which token.
    fail("exercise encode is not started");
}

/// The lowest id that two neighbours can merge into, or size() if there is none.
TokenId Bpe::earliest_merge(const Ids& tokens) const {
    // Exercise encode. merged_ids_ maps each pair that has a merge to the token that it becomes.
    fail("exercise encode is not started");
}

}  // namespace clearhead
