/// @file
/// Grouped-query attention (Ainslie et al., 2023): neighbouring heads share their keys and values.
#pragma once

#include "clearhead/ops/packed_attention.hpp"

namespace clearhead {

/// Refuses heads that do not fall into whole groups.
void check_groups(Size heads, Size group);

/// The columns of K or V that a head of Q uses, if each of theirs serves `group` of its `heads`.
Block shared_columns(Block all, Size head, Size heads, Size group);

/// attend_heads() for one sentence, with the scope's mask, groups and bias. The weights are kept
/// only for a tape or a log.
Heads attend_groups(Block q, Block k, Block v, Size heads, const Scope& scope);

/// A shared key or value gets the sum of what the heads of its group ask of it.
AttentionGradients attend_groups_backward(Block dz, Block q, Block k, Block v,
                                          const HeadWeights& weights, Size group);

/// K or V with a copy for every head of Q, for a mechanism that knows nothing of groups.
Tensor ungrouped(const Tensor& shared, Size heads, Size group);

}  // namespace clearhead
