#include "learning.hpp"

#include <numeric>

#include "clearhead/decode/cache.hpp"
#include "clearhead/decode/sampling.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/train/answers.hpp"

namespace clearhead::ch38 {
namespace {

/// One optimiser step, on all of the transcripts.
void step_on(const Model& model, const Transcripts& transcripts, const Objective& objective,
             const TrainingConfig& config, TrainingState& state) {
    Examples examples(transcripts.size());
    std::ranges::transform(transcripts, examples.begin(), example_of);
    Batch all(examples.size());
    std::iota(all.begin(), all.end(), Size{0});
    take_step(model, examples, all, config, state, {.objective = objective});
}

}  // namespace

std::vector<Ids> grouped_problems(Size count, Random& random, bool unseen) {
    std::vector<Ids> problems;
    for (Size i = 0; i < count; ++i) {
        problems.insert(problems.end(), group_size, made_problem(random, unseen));
    }
    return problems;
}

std::vector<Ids> answers_to(const DecoderOnly& model, const std::vector<Ids>& problems,
                            double temperature, std::uint64_t seed) {
    CachedPredictor predictor(model, problems);
    return sample(predictor, std::vector<Size>(problems.size(), longest_answer), {temperature},
                  seed);
}

TrainingConfig reading_config(Size steps, Size seed, Size threads) {
    return {.steps = steps,
            .micro_batch_tokens = 0,
            .learning_rate = 3e-3,
            .warmup = 100,
            .adam = {.weight_decay = 0.01},
            .dropout = 0,
            .smoothing = 0,
            .seed = seed,
            .threads = threads};
}

TrainingConfig rewarded_config(Size steps, Size seed, Size threads) {
    TrainingConfig config = reading_config(steps, seed, threads);
    config.learning_rate = 1e-4;
    config.warmup = 0;
    config.schedule = Decay::constant;
    return config;
}

DecoderOnly pretrained(double working_share, const TrainingConfig& config,
                       const std::function<void(const TrainingState&)>& after_step) {
    DecoderOnly model({.vocabulary = vocabulary,
                       .layers = 2,
                       .layer = {.d_model = 64, .heads = 4, .d_ff = 128, .norm = Norm::pre},
                       .positions = PositionScheme::learned,
                       .max_length = 8 + longest_answer},
                      config.seed);
    Random random(mix(config.seed, "solutions"));
    TrainingState state(model, config);
    while (!state.finished()) {
        Transcripts solutions;
        while (solutions.size() < 64) {
            const Ids problem = made_problem(random);
            solutions.push_back(
                transcript_of(problem, made_answer(problem, working_share, random)));
        }
        const auto loss = [&](const Model&, const Share& share) {
            return masked_loss(model, solutions, share);
        };
        step_on(model, solutions, loss, config, state);
        after_step(state);
    }
    return model;
}

void learn_from_rewards(const DecoderOnly& model, const Reward& reward,
                        const TrainingConfig& config, const std::function<void(Size)>& after_step) {
    Random random(mix(config.seed, "problems"));
    TrainingState state(model, config);
    while (!state.finished()) {
        // 1. The model answers each of 16 problems 8 times.
        const std::vector<Ids> problems = grouped_problems(16, random);
        const std::vector<Ids> answers = answers_to(model, problems, 1, random.bits());

        // 2. The checker marks the answers, and each is compared with the others of its group.
        Transcripts transcripts;
        std::vector<Real> advantages;
        for (Size first = 0; first < problems.size(); first += group_size) {
            std::vector<Real> rewards;
            for (Size i = first; i < first + group_size; ++i) {
                transcripts.push_back(transcript_of(problems[i], answers[i]));
                rewards.push_back(reward(problems[i], answers[i]));
            }
            std::ranges::copy(group_advantages(rewards), std::back_inserter(advantages));
        }

        // 3. The better answers become likelier, and the worse ones less likely.
        const auto loss = [&](const Model&, const Share& share) {
            const Tensor log_p =
                answer_log_probabilities(model, items_at(transcripts, share.indices));
            return reward_loss(log_p, items_at(advantages, share.indices), share.divisor);
        };
        step_on(model, transcripts, loss, config, state);
        after_step(state.step());
    }
}

}  // namespace clearhead::ch38
