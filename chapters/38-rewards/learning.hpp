/// @file
/// The two stages of training: reading solutions, and then being rewarded for its own.
#pragma once

#include "clearhead/models/decoder_only.hpp"
#include "clearhead/train/trainer.hpp"
#include "reward.hpp"

namespace clearhead::ch38 {

constexpr Size group_size = 8;  ///< Answers to each problem.

/// `count` random problems, each group_size times in a row.
std::vector<Ids> grouped_problems(Size count, Random& random, bool unseen = false);

/// One answer to each problem.
std::vector<Ids> answers_to(const DecoderOnly& model, const std::vector<Ids>& problems,
                            double temperature, std::uint64_t seed);

TrainingConfig reading_config(Size steps, Size seed, Size threads);   ///< For the first stage.
TrainingConfig rewarded_config(Size steps, Size seed, Size threads);  ///< For the second.

/// A small decoder that has read made solutions, of which this share show their working.
DecoderOnly pretrained(double working_share, const TrainingConfig& config,
                       const std::function<void(const TrainingState&)>& after_step);

/// GRPO. `after_step` is given the number of steps so far.
void learn_from_rewards(const DecoderOnly& model, const Reward& reward,
                        const TrainingConfig& config, const std::function<void(Size)>& after_step);

}  // namespace clearhead::ch38
