/// @file
/// The curve that the panels draw while a model learns.
#pragma once

#include "clearhead/report/curves.hpp"
#include "web/views.hpp"

namespace clearhead::web {

/// Small enough for a phone.
inline void show_loss(const Metrics& metrics) {
    Series validation = validation_curve(metrics);
    validation.name = "held out";
    show_picture("Loss per token", draw(LinePlot{.x_label = "step",
                                                 .y_label = "loss",
                                                 .series = {training_curve(metrics), validation},
                                                 .width = 360,
                                                 .height = 280}));
}

}  // namespace clearhead::web
