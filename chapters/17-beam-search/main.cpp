// Chapter 17: beam search, the length penalty and the key/value cache.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "17-beam-search/animals.hpp"
#include "17-beam-search/recorder.hpp"
#include "clearhead/decode/cache.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/report/print.hpp"
#include "common/timing.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::TableModel;
using Hypotheses = std::vector<Hypothesis>;

namespace {

constexpr Size limit = 10;  // more than any sentence of the table needs

std::string probability(const Hypothesis& hypothesis) {
    return format_number(std::exp(hypothesis.log_probability), 3);
}

void show_greedy(TableModel& model) {
    print_heading("Greedy decoding");
    ch17::Recorder recorder(model);
    const Ids output = greedy_search(recorder, {limit}).front();
    fmt::print("\n\"{}\", with probability {}\n", model.spell(output),
               probability(recorder.rounds().back().extended(0, output.back())));
}

/// Every possible extension in one round, the likeliest first.
Hypotheses candidates(const ch17::Round& round) {
    Hypotheses all;
    for (Size parent = 0; parent < round.asked.size(); ++parent) {
        for (TokenId token = 0; token < columns(round.log_p); ++token) {
            if (std::isfinite(round.log_p(parent, token))) {
                all.push_back(round.extended(parent, token));
            }
        }
    }
    std::ranges::stable_sort(all, std::greater<>(), &Hypothesis::log_probability);
    return all;
}

/// What the search did with a candidate, judged by what it asked next and what it returned.
std::string fate(const Hypothesis& candidate, const std::vector<ch17::Round>& rounds,
                 const Hypotheses& finished) {
    const auto among = [&](const Hypotheses& list) {
        return std::ranges::count(list, candidate.tokens, &Hypothesis::tokens) > 0;
    };
    if (among(finished)) {
        return "finished";
    }
    const Size next = candidate.tokens.size();
    return next < rounds.size() && among(rounds[next].asked) ? "kept" : "dropped";
}

Hypotheses show_beam(TableModel& model, const BeamSettings& settings) {
    print_heading("Beam search");
    ch17::Recorder recorder(model);
    Hypotheses finished = beam_search(recorder, {limit}, settings).front();
    std::vector<Labels> table = {{"step", "candidate", "p", "log p", "fate"}};
    for (const ch17::Round& round : recorder.rounds()) {
        for (const Hypothesis& candidate : candidates(round)) {
            table.push_back({std::to_string(candidate.tokens.size()), model.spell(candidate.tokens),
                             probability(candidate), format_number(candidate.log_probability, 4),
                             fate(candidate, recorder.rounds(), finished)});
        }
    }
    fmt::print("\nA beam of {}\n", settings.width);
    print_table(table);
    return finished;
}

void show_ranking(const TableModel& model, const Hypotheses& finished, double alpha) {
    print_heading("The length penalty");
    std::vector<Labels> table = {
        {"finished", "length", "log p", fmt::format("log p / length^{}", alpha)}};
    for (const Hypothesis& hypothesis : finished) {
        table.push_back({model.spell(hypothesis.tokens), std::to_string(hypothesis.tokens.size()),
                         format_number(hypothesis.log_probability, 4),
                         format_number(hypothesis.score(alpha), 4)});
    }
    print_table(table);
    fmt::print("\nThe winner is \"{}\"\n", model.spell(finished.front().tokens));
}

/// Row i holds the logits that follow the first i + 1 tokens.
Matrix logits_along(Predictor& predictor, const Ids& tokens, Size vocabulary) {
    Matrix all = unfilled(tokens.size(), vocabulary);
    for (Size i = 0; i < tokens.size(); ++i) {
        std::ranges::copy(predictor.extend({{0, tokens[i]}}).storage(), row(all, i).data());
    }
    return all;
}

void show_cache() {
    print_heading("The cache");
    constexpr Size vocabulary = 7;
    const Transformer model({.vocabulary = vocabulary,
                             .encoder_layers = 2,
                             .decoder_layers = 2,
                             .layer = {.d_model = 8, .heads = 2, .d_ff = 16}});
    const Ids source = {4, 5, 6, end_id};
    const Ids tokens = {start_id, 6, 4, 5};
    PlainPredictor plain(model, source);
    CachedPredictor cached(model, source);
    const MatrixStyle style{.rows = {"step 1", "step 2", "step 3", "step 4"}, .decimals = 3};
    print_matrix("An untrained model's logits, from the whole prefix each time",
                 logits_along(plain, tokens, vocabulary), style);
    print_matrix("From the newest token and the cache", logits_along(cached, tokens, vocabulary),
                 style);
}

/// Both predictors are fed the same tokens, so the weights do not matter, but their shape does.
void show_times() {
    print_heading("The time to write one sentence");
    constexpr Size vocabulary = 8000;
    const Transformer model({.vocabulary = vocabulary,
                             .encoder_layers = 4,
                             .decoder_layers = 4,
                             .layer = {.d_model = 128, .heads = 4, .d_ff = 256}});
    const Ids source(15, special_tokens);
    std::vector<Labels> table = {{"tokens", "plain, ms", "cached, ms", "times as fast"}};
    for (const Size length : {10, 20, 40, 80, 160}) {
        const auto milliseconds = [&](const auto& make_predictor) {
            return 1000 * example::best_seconds(20, [&] {
                       auto predictor = make_predictor();
                       logits_along(predictor, Ids(length, special_tokens), vocabulary);
                   });
        };
        const double plain = milliseconds([&] { return PlainPredictor(model, source); });
        const double cached = milliseconds([&] { return CachedPredictor(model, source); });
        table.push_back({std::to_string(length), format_number(plain, 1), format_number(cached, 1),
                         format_number(plain / cached, 1)});
    }
    print_table(table);
}

}  // namespace

int main(int argc, char** argv) {
    BeamSettings settings{.width = 2};
    bool timed = false;
    CommandLine app("Chapter 17: searching for the best sentence, and doing so quickly.");
    app.add_option("--beam", settings.width, "How many hypotheses to keep (default: 2)");
    app.add_option("--length-penalty", settings.length_penalty, "The exponent (default: 1)")
        .type_name("ALPHA");
    app.add_flag("--time", timed, "Time decoding with and without the cache instead");
    app.footer("Example: ch17 --beam 3 --length-penalty 0");

    return run_program(app, argc, argv, [&] {
        require_valid(settings);
        if (timed) {
            show_times();
            return;
        }
        TableModel model = ch17::animals();
        print_heading("A model in a table");
        model.print();
        show_greedy(model);
        show_ranking(model, show_beam(model, settings), settings.length_penalty);
        show_cache();
    });
}
