// Chapter 1: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 1
// What you write stands in for its namesake in src/clearhead/ops/embed.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <cmath>

#include "clearhead/ops/embed.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor embed(const Ids& ids, const Tensor& table) {
    // Exercise embed. Make a Matrix y with one scaled row of table.value() for each id. Refuse an
    // id beyond the table, with require(condition, "message"). clearhead/tensor/matrix.hpp has what
    // a Matrix can do. End with this line, which chapter 12 explains:
    // return taped(y, embed_backward, ids, table);
    fail("exercise embed is not started");
}

}  // namespace clearhead
