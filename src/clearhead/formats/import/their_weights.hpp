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
/// gives whole names. A second `N` in our name is an expert's number.
struct Origin {
    std::string ours;         ///< Our name.
    std::string theirs;       ///< Their name, or nothing for a bias of zeros.
    Change change = {};       ///< What is to be done to it, if anything.
    std::string beside = {};  ///< A second layer of theirs, whose columns follow the first's.
    std::optional<Size> slice = {};  ///< Which matrix, of a tensor that holds several experts'.
};

/// How a family's weights become ours.
struct WeightTable {
    std::vector<Origin> origins;           ///< The first row that fits counts.
    std::vector<std::string> unused = {};  ///< Parts of the names of tensors that change no result.
    bool out_by_in = true;  ///< Whether its layers' matrices are the transposes of ours.
};

/// The table's row for one of our weights, with that weight's layer number in place of `N`.
Origin origin_of(const std::string& weight, const WeightTable& table);

/// In a compact copy of a published model, this takes the place of its weights.
constexpr const char* packed_file = "packed.safetensors";

/// The tensors of model.safetensors, or of the files that its index lists.
class TheirWeights {
  public:
    /// Names may have `prefix` before them.
    TheirWeights(const Path& folder, std::string prefix, bool is_packed);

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
    /// Reads a tensor, which must be there, or one matrix of it.
    Matrix take(const std::string& name, std::optional<Size> slice = {});

    /// Gives every parameter its numbers. It is an error if a tensor of theirs is left over.
    /// The large ones are rounded to `bits` as they are read. With 0, those in BF16 stay so.
    void fill(const Parameters& parameters, const WeightTable& table, Size bits);

    /// Whether every matrix is in BF16.
    bool is_bf16() const {
        return std::ranges::all_of(places_, [](const auto& entry) {
            return entry.second.tensor.type == "BF16" || entry.second.tensor.shape.size() < 2;
        });
    }

    /// Whether the file is the `packed_file`, whose tensors have our own names.
    bool is_packed() const { return is_packed_; }

  private:
    struct Place {
        Size file;
        StoredTensor tensor;
        bool taken = false;
    };
    Matrix weight_for(const Parameter& parameter, const Origin& origin, bool by_outputs);
    bool pack_in_pieces(Parameter parameter, const Origin& origin, Size bits);

    std::string folder_;
    std::string prefix_;
    bool is_packed_;
    std::vector<TensorReader> files_;
    std::map<std::string, Place> places_;
};

}  // namespace clearhead::detail
