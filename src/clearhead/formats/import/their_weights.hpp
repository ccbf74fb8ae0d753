/// @file
/// A published model's tensors, and how a table of names brings them into one of our models.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clearhead/formats/tensor_reader.hpp"
#include "clearhead/layers/parameters.hpp"

namespace clearhead::detail {

using Change = std::function<Matrix(Matrix)>;  ///< Works on a matrix that is laid out as ours are.

/// Where one of our layers comes from. `N` between dots stands for any layer's number. A layer's
/// weight, gain or table is their `.weight`, and its bias their `.bias`. A row for one weight alone
/// gives whole names.
struct Origin {
    std::string ours;         ///< Our name.
    std::string theirs;       ///< Their name, or nothing for a bias of zeros.
    Change change = {};       ///< What is to be done to it, if anything.
    std::string beside = {};  ///< A second layer of theirs, whose columns follow the first's.
};

/// How a family's weights become ours.
struct WeightTable {
    std::vector<Origin> origins;           ///< The first row that fits counts.
    std::vector<std::string> unused = {};  ///< Parts of the names of tensors that change no result.
    bool out_by_in = true;  ///< Whether its layers' matrices are the transposes of ours.
};

/// The table's row for one of our weights, with that weight's layer number in place of `N`.
Origin origin_of(const std::string& weight, const WeightTable& table);

/// The tensors of model.safetensors, or of the files that its index lists.
class TheirWeights {
  public:
    /// Names may have `prefix` before them.
    TheirWeights(const Path& folder, std::string prefix);

    bool has(const std::string& name) const { return places_.contains(name); }  ///< Without prefix.

    /// Whether any name begins in this way.
    bool has_any(const std::string& start) const {
        const auto next = places_.lower_bound(start);
        return next != places_.end() && next->first.starts_with(start);
    }

    const std::string& prefix() const { return prefix_; }  ///< That of the whole model's names.
    /// Of a tensor that it has.
    const std::vector<Size>& shape(const std::string& name) const {
        return places_.at(name).tensor.shape;
    }
    Matrix take(const std::string& name);  ///< Reads a tensor, which must be there.

    /// Gives every parameter its numbers. It is an error if a tensor of theirs is left over.
    void fill(const Parameters& parameters, const WeightTable& table);

  private:
    struct Place {
        Size file;
        StoredTensor tensor;
        bool taken = false;
    };
    Matrix weight_for(const Parameter& parameter, const WeightTable& table);

    std::string folder_;
    std::string prefix_;
    std::vector<TensorReader> files_;
    std::map<std::string, Place> places_;
};

}  // namespace clearhead::detail
