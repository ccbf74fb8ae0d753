// Chapter 33: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 33
// What you write stands in for its namesake in src/clearhead/ops/tiles.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <algorithm>
#include <cmath>

#include "clearhead/ops/tiles.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Real RunningSoftmax::take_in(Row scores) {
    // Exercise running-softmax. Bring the members `largest` and `total` up to date, overwrite each
    // score with its share, and return the factor c. If every score so far is `hidden`, make the
    // shares 0 and return 0.
    fail("exercise running-softmax is not started");
}

TiledHead attend_in_tiles(Block q, Block k, Block v, const Tiling& tiling) {
    // Exercise tiles. Keep a row of z and a RunningSoftmax for each query. visible_tiles and
    // tile_scores give the tiles and their scores. v.take_rows(tile.keys) has a tile's values, and
    // add_rows(z, m, first) adds m to the rows of z from `first` on. Divide by the totals at the
    // end.
    fail("exercise tiles is not started");
}

}  // namespace clearhead
