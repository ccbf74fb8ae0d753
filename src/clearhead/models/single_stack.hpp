/// @file
/// What an encoder-only and a decoder-only model have in common.
#pragma once

#include <utility>

#include "clearhead/models/model.hpp"
#include "clearhead/models/stack.hpp"

namespace clearhead {

/// A Stack with its weights and its config. A copy shares its weights; a clone() does not.
class SingleStack : public Model {
    Parameters parameters_;  // first, because the stack enters its weights in it
    StackConfig config_;

  public:
    /// An untrained model, whose starting weights follow from the seed.
    explicit SingleStack(const StackConfig& config, std::uint64_t seed = 1)
        : SingleStack(config, Parameters(seed)) {}
    /// The same, entering its weights in this empty register.
    SingleStack(const StackConfig& config, Parameters parameters)
        : parameters_(std::move(parameters)),
          config_(checked(config)),
          stack(parameters_, config) {}

    SpecialIds special_ids() const override { return config_.output_ids(); }
    const Parameters& parameters() const override { return parameters_; }
    const StackConfig& config() const { return config_; }  ///< The shape.

    /// Lets one more token close an output.
    void add_end(TokenId token) { config_.ids.other_ends.push_back(token); }

    Stack stack;  ///< The layers.
};

}  // namespace clearhead
