/// @file
/// What a run teaches its model: the examples, the loss, and how to tell how well it is going.
#pragma once

#include <map>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/runs/recipe.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead {

/// A run calls set_up() and begin() once each, in that order, and then the rest as it needs them.
class Lesson {
  public:
    using Say = std::function<void(std::string_view)>;  ///< Gives the user a line of news.

    virtual ~Lesson() = default;

    /// Gives the model whatever it lacks, such as a head, and returns the examples. `origin` is the
    /// folder that it came from, or null.
    virtual TrainingData set_up(TextModel& model, const ModelFolder* origin, const Recipe& recipe,
                                const Say& say) = 0;

    /// The model is about to take this sitting's first step. `notes` are as the last one left them.
    virtual void begin(const TrainingConfig& /*config*/, const Examples& /*examples*/,
                       const Say& /*say*/) {}

    virtual Objective objective() const = 0;  ///< Empty for the usual one.
    virtual double validate() = 0;            ///< The loss on the held-out examples.

    /// More to say of the last validation, which gave this loss.
    virtual std::string remark(double /*loss*/) const { return ""; }

    /// The last validation was that of this step, and may be worth a note.
    virtual void note(Size /*step*/) {}

    /// Adds files of its own to the run's folder.
    virtual void write(const Path& /*folder*/) const {}

    /// What the user should know of the model as it now is.
    virtual std::string report() { return ""; }

    std::string unit = "tokens";  ///< What one target token stands for.
    RunIdentity identity;         ///< What a later sitting must have again, besides the examples.
    LessonNotes notes;            ///< These are saved with each checkpoint.
    std::shared_ptr<const TextModel> pupil;  ///< The model as set_up() left it. The run sets this.

  protected:
    const TextModel& model() const { return *pupil; }  ///< The one that is being taught.
};

}  // namespace clearhead
