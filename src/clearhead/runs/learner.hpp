/// @file
/// Which weights a run changes, and so what its folder holds.
#pragma once

#include <memory>
#include <optional>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/runs/recipe.hpp"
#include "clearhead/train/freeze.hpp"

namespace clearhead::detail {

/// A model as a run trains it: with any adapter attached, and any parts frozen.
class Learner {
  public:
    /// With an `adaptation`, the folder will name that base, and any adapter goes on from
    /// what the origin has `learned`. The model must outlive this object.
    Learner(const TextModel& model, const Recipe& recipe, std::optional<Adaptation> adaptation,
            const TensorFile& learned);

    /// The weights that learn.
    const Parameters& learning() const { return learning_; }

    /// All the others, the model's and then any adapter's.
    std::vector<Parameter> frozen() const;

    /// Writes the model's files into an empty folder.
    void write(const Path& folder) const;

    /// Leaves the model complete in itself, with no need of this object.
    void finish();

  private:
    const TextModel& model_;
    std::optional<Adaptation> adaptation_;
    std::unique_ptr<LowRankAdapter> adapter_;
    Parameters learning_;
    Parameters stored_;  // with an adaptation: the weights that the base lacks or has otherwise
};

}  // namespace clearhead::detail
