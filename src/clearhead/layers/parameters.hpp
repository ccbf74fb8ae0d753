/// @file
/// The weights that a model learns, by name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clearhead/tensor/tensor.hpp"

namespace clearhead {

/// A learned matrix and its name, such as "encoder.0.self_attention.w_q.weight".
struct Parameter {
    std::string name;  ///< Its name in model files.
    Tensor tensor;     ///< Shares its numbers with the layer that uses it.

    TensorRole role() const { return tensor.role(); }  ///< What kind of weight it is.
};

/// A change to one Linear's weight, which then acts as W + A B.
struct LowRankUpdate {
    std::string layer;  ///< Such as "stack.0.self_attention.w_q".
    Tensor a;           ///< [in, rank]
    Tensor b;           ///< [rank, out]
};

/// A Linear's place for one. Copies of the layer share it, as they share their weight.
using OptionalUpdate = std::shared_ptr<std::optional<LowRankUpdate>>;

namespace detail {
struct Switchboard;
}

/// The register that layers enter their weights in, so that an optimiser or a file can reach them
/// all. It also holds the random numbers that they start from. Copies share one register.
class Parameters {
  public:
    explicit Parameters(std::uint64_t seed = 1);

    /// The same register, with `part` and a dot put before the names that are added through it.
    Parameters operator/(const std::string& part) const;

    /// The same register, through which, unless `wanted`, biases are constants that are not
    /// entered.
    Parameters with_biases(bool wanted) const;

    /// Enters a weight with its starting value, and returns it. A constant is not entered.
    Tensor add(const std::string& name, Matrix value, TensorRole role) const;
    /// The same for a bias if `value` has one row, and otherwise for a matrix.
    Tensor add(const std::string& name, Matrix value) const;

    /// The source of starting values.
    Random& random() const { return store_->random; }
    /// Every weight in the register, in the order of entry.
    const std::vector<Parameter>& all() const { return store_->parameters; }
    /// The weight with this name.
    Tensor find(const std::string& name) const;
    /// How many numbers there are to learn.
    Size count() const;
    /// A new register with only some of these weights. It shares their numbers.
    Parameters only(std::vector<Parameter> chosen) const;

    /// Every Linear's place for an update, by the name of its weight.
    std::map<std::string, OptionalUpdate>& updates() const { return store_->updates; }

    /// What is put before each name, with its dot.
    const std::string& prefix() const { return prefix_; }
    /// Where a Probe finds the layers that entered their weights here.
    const std::shared_ptr<detail::Switchboard>& switchboard() const { return store_->switchboard; }

  private:
    struct Store {
        Random random;
        std::vector<Parameter> parameters;
        std::shared_ptr<detail::Switchboard> switchboard;
        std::map<std::string, OptionalUpdate> updates = {};
    };
    std::shared_ptr<Store> store_;
    std::string prefix_;
    bool biases_ = true;
};

}  // namespace clearhead
