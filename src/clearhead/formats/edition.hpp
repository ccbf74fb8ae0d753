/// @file
/// Which rules a stored run was begun under. It keeps them, so that it can be resumed exactly.
#pragma once

namespace clearhead {

/// docs/model-format.md lists how the editions differ.
enum class Edition {
    first = 1,    ///< that of a run or an adapter which names none
    current = 2,  ///< that of a new one
};

}  // namespace clearhead
