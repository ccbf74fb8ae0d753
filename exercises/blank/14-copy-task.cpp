// Chapter 14: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 14
// What you write stands in for its namesake in src/clearhead/decode/greedy.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include <numeric>

#include "clearhead/decode/greedy.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

std::vector<Ids> greedy_search(Predictor& predictor, const std::vector<Size>& limits) {
    // Exercise greedy. There are limits.size() sentences. Begin with starts(), and keep giving the
    // predictor one Extension for each output that is unfinished; predictor.hpp describes both, and
    // greedy.hpp says when an output is finished. Once one has, row i of the logits no longer
    // belongs to sentence i, so keep track. row_argmax finds the best token, and
    // predictor.special_ids() has the start and end tokens.
    fail("exercise greedy is not started");
}

}  // namespace clearhead
