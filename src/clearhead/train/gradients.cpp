#include "clearhead/train/gradients.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/freeze.hpp"

namespace clearhead {

namespace {

/// How many of the target tokens count in the loss.
Size target_tokens(const Examples& examples, const Batch& batch, const BatchSettings& settings) {
    Size tokens = 0;
    for (const Size index : batch) {
        const Ids& target = examples.at(index).target;
        for (Size i = 0; i < target.size(); ++i) {
            tokens +=
                counts(target[i], settings.smoothing) && settings.weights(index, i) != 0 ? 1 : 0;
        }
    }
    return tokens;
}

/// The loss of some of a batch's sentences, divided by the token count of the whole batch.
/// The parts' losses, and so their gradients, then add up to those of the whole.
Tensor part_loss(const Model& model, const Examples& examples, const Batch& part,
                 const BatchSettings& settings, Size batch_tokens) {
    Share share{.indices = part,
                .noise = {.dropout = settings.dropout},
                .divisor = static_cast<Real>(std::max<Size>(batch_tokens, 1)),
                .smoothing = settings.smoothing,
                .loss = settings.loss};
    for (const Size index : part) {
        const Example& example = examples[index];
        share.source.add(example.source);
        share.target.add(example.target);
        share.noise.keys.push_back(mix(settings.key, index));
        for (Size i = 0; i < example.target.size(); ++i) {
            share.weights.push_back(settings.weights(index, i));
        }
    }
    return settings.objective(model, share);
}

/// Cuts sentences into runs of about `limit` target tokens or fewer, none of them empty. Where the
/// targets are short, as labels are, a run has about twice that many source tokens.
std::vector<Batch> micro_batches(const Examples& examples, const Batch& share, Size limit) {
    Size sources = 0;
    for (const Size index : share) {
        sources += examples.at(index).source.size();
    }
    const Size tokens = std::max(target_tokens(examples, share, {}), sources / 2);
    const Size count = limit == 0 ? 1 : std::max<Size>((tokens + limit - 1) / limit, 1);
    std::vector<Batch> parts = split_batch(examples, share, count);
    std::erase(parts, Batch{});
    return parts;
}

/// One thread's work. The gradients of its micro-batches accumulate on its tape.
double run_share(Tape& tape, const Model& model, const Examples& examples, const Batch& share,
                 const BatchSettings& settings, Size batch_tokens) {
    double total = 0;
    for (const Batch& part : micro_batches(examples, share, settings.micro_batch_tokens)) {
        const Tensor loss =
            tape.record([&] { return part_loss(model, examples, part, settings, batch_tokens); });
        tape.backward(loss);
        total += loss.value()(0, 0);
    }
    return total;
}

/// An empty tape that will spend nothing on the weights that do not learn.
Tape tape_for(const Model& model, const Parameters& learning) {
    Tape tape;
    for (const Parameter& weight : frozen_weights(model.parameters(), learning)) {
        tape.freeze(weight.tensor);
    }
    return tape;
}

/// Adds up the tapes' gradients, always in the same order, so that a run can be repeated exactly.
Gradients sum_tapes(std::vector<Tape>& tapes, const Parameters& parameters) {
    std::vector<std::vector<Matrix*>> terms(parameters.all().size());
    for (Size i = 0; i < terms.size(); ++i) {  // a tape is not safe to search from many threads
        for (Tape& tape : tapes) {
            terms[i].push_back(&tape.gradient(parameters.all()[i].tensor));
        }
    }
    Gradients sums(terms.size());
    parallel_for(terms.size(), tapes.size(), [&](Size i) {
        sums[i] = std::move(*terms[i][0]);
        for (Size thread = 1; thread < tapes.size(); ++thread) {
            xt::noalias(sums[i]) += *terms[i][thread];
        }
    });
    return sums;
}

/// Adds the other processes' losses and gradients to ours.
void sum_over_team(BatchResult& result, const Team& team) {
    std::array loss{static_cast<Real>(result.loss)};
    team.sum(loss);
    result.loss = loss[0];
    for (Matrix& gradient : result.gradients) {
        team.sum({gradient.data(), gradient.size()});
    }
}

}  // namespace

std::vector<Batch> split_batch(const Examples& examples, const Batch& batch, Size count) {
    require(count > 0, "a batch cannot be split into 0 parts");
    const auto work = [&](Size index) {
        return examples.at(index).source.size() + examples.at(index).target.size();
    };
    Size total = 1;  // one more than the work, so that the last sentence falls in the last part
    for (const Size index : batch) {
        total += work(index);
    }
    std::vector<Batch> parts(count);
    Size before = 0;
    for (const Size index : batch) {
        const Size middle = before + work(index) / 2;
        parts[middle * count / total].push_back(index);
        before += work(index);
    }
    return parts;
}

BatchResult batch_gradients(const Model& model, const Examples& examples, const Batch& batch,
                            const BatchSettings& settings) {
    const Parameters learning = settings.learning.value_or(model.parameters());
    const Team& team = *settings.team;
    const Size tokens = target_tokens(examples, batch, settings);
    const Size threads = thread_count(settings.threads);
    const Batch ours = split_batch(examples, batch, team.size())[team.rank()];
    const std::vector<Batch> shares = split_batch(examples, ours, threads);

    std::vector<Tape> tapes(threads, tape_for(model, learning));
    std::vector<double> losses(threads);
    parallel_for(threads, threads, [&](Size t) {
        const UsingProducts products({.precision = settings.precision});
        losses[t] = run_share(tapes[t], model, examples, shares[t], settings, tokens);
    });

    BatchResult result{.loss = std::accumulate(losses.begin(), losses.end(), 0.0),
                       .tokens = tokens,
                       .gradients = sum_tapes(tapes, learning)};
    sum_over_team(result, team);
    return result;
}

double validation_loss(const Model& model, const Examples& examples, Size threads) {
    constexpr Size tokens_at_once = 256;
    Batch all(examples.size());
    std::iota(all.begin(), all.end(), Size{0});
    const BatchSettings settings{
        .smoothing = {.padding = model.has_padding_class(), .pad = model.special_ids().pad}};
    const Size tokens = target_tokens(examples, all, settings);
    const std::vector<Batch> parts = micro_batches(examples, all, tokens_at_once);
    std::vector<double> losses(parts.size());
    parallel_for(parts.size(), threads, [&](Size i) {
        losses[i] = part_loss(model, examples, parts[i], settings, tokens).value()(0, 0);
    });
    return std::accumulate(losses.begin(), losses.end(), 0.0);
}

}  // namespace clearhead
