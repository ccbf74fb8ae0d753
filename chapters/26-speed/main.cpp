// Chapter 26: what a training step costs, first counted and then timed.
#include <string>
#include <vector>

#include "26-speed/counts.hpp"
#include "26-speed/measure.hpp"
#include "26-speed/trials.hpp"
#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

std::string percent(Size part, Size whole) {
    return fmt::format("{:.1f}", 100 * static_cast<double>(part) / static_cast<double>(whole));
}

void show_flops(const std::string& name, Size source, Size target) {
    const ch26::Flops flops = ch26::count_flops(preset(name).model, source, target);
    print_heading("Counting FLOPs");
    fmt::print("\nTraining {} on {} source and {} target tokens:\n", name, source, target);
    const auto line = [&](const std::string& part, Size count) {
        return Labels{part, std::to_string(count / target), percent(count, flops.total())};
    };
    print_table({{"products", "FLOPs a target token", "%"},
                 line("projections", flops.projections),
                 line("Q K^T and A V", flops.attention),
                 line("feed-forward", flops.feed_forward),
                 line("generator", flops.generator),
                 line("total", flops.total())});
}

void show_padding(const Corpus& corpus) {
    const Recipe tiny = preset("tiny");
    const auto words = learn_tokenizer(TokenizerKind::words, corpus.target, tiny.model.vocabulary);
    const Examples examples = encode_corpus(corpus, *words, tiny.model.max_length).examples;
    require(!examples.empty(), "the corpus has no usable pair of sentences");
    Random random(26);
    const std::vector<Batch> batches = make_batches(examples, tiny.training.batch_tokens, random);
    const Size tokens = ch26::packed_rows(examples, batches);

    print_heading("Padding");
    fmt::print("\n{} pairs, cut into words, in {} batches:\n", examples.size(), batches.size());
    const auto line = [&](const std::string& layout, Size rows) {
        return Labels{layout, std::to_string(rows), percent(rows - tokens, rows)};
    };
    const std::vector<Batch> sorted = ch26::sorted_by_length(examples, batches);
    print_table({{"batches", "rows", "% wasted"},
                 line("random, padded", ch26::padded_rows(examples, batches)),
                 line("sorted, padded", ch26::padded_rows(examples, sorted)),
                 line("random, packed", tokens)});
}

void show_timings(const std::string& figures) {
    if (const auto warning = blas_warning()) {
        fmt::print(stderr, "warning: {}\n", *warning);
    }
    if (!figures.empty()) {
        create_folder(figures);  // a bad path should fail before the wait
    }
    const std::vector<ch26::Gain> gains = ch26::measure();
    if (!figures.empty()) {
        write_file(Path(figures) / "gains.svg", ch26::gains_chart(gains));
    }
}

void train_for_profiler(Size steps) {
    Recipe tiny = preset("tiny");
    tiny.training.threads = 1;
    keep_freed_memory();
    fmt::print("{:.0f} tokens/s\n", ch26::time_training(tiny, steps).tokens_per_second);
}

}  // namespace

int main(int argc, char** argv) {
    std::string name = "tiny";
    Size source = ch26::sentence_length;
    Size target = ch26::sentence_length;
    std::string data;
    bool measure = false;
    std::string figures;
    Size steps = 0;
    CommandLine app("Chapter 26: what a training step costs.");
    const Option timed =
        app.add_flag("--measure", measure, "Take the timings, in about 20 seconds");
    app.add_option("--figures", figures, "Write their chart to this folder").needs(timed);
    const Option profiled =
        app.add_option("--steps", steps, "Only train tiny, for a profiler to watch")
            .within(1, 100000)
            .excludes(timed);
    for (Option counted :
         {app.add_option("--preset", name, "The model whose FLOPs are counted"),
          app.add_option("--source", source, "Tokens in its source").within(1, 100000),
          app.add_option("--target", target, "Tokens in its target").within(1, 100000),
          app.add_option("--data", data, "Count padding in this German-English corpus")}) {
        counted.excludes(timed).excludes(profiled);
    }
    app.footer("Examples:\n  ch26 --preset base --source 100 --target 100\n  ch26 --measure");

    return run_program(app, argc, argv, [&] {
        if (measure) {
            show_timings(figures);
        } else if (steps > 0) {
            train_for_profiler(steps);
        } else {
            const Corpus corpus = data.empty() ? built_in_corpus("de-en", Split::train)
                                               : read_split(data, "de-en", Split::train);
            show_flops(name, source, target);
            show_padding(corpus);
        }
    });
}
