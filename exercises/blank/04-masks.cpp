// Chapter 4: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 4
// What you write stands in for its namesake in src/clearhead/ops/mask.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <algorithm>

#include "clearhead/ops/mask.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Size Mask::visible_keys(Size query, Size queries, Size keys) const {
    // Exercise visible-keys. Return how many keys, counted from the first, query number `query`
    // (from 0) may see. The members causal_ and real_keys_ both have their say, and real_keys_ is
    // huge if there is no padding. Under a causal mask the queries are the last positions: of 2
    // queries and 5 keys, query 0 stands where key 3 does. There are then never more queries than
    // keys.
    fail("exercise visible-keys is not started");
}

Matrix Mask::hide(Matrix scores) const {
    // Exercise hide. `scores`, [queries, keys], is your own copy. Put −∞ in the place of every key
    // that a query may not see, and return it. In C++, ∞ is std::numeric_limits<Real>::infinity().
    fail("exercise hide is not started");
}

}  // namespace clearhead
