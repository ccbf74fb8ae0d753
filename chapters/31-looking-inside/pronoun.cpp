#include "31-looking-inside/pronoun.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "clearhead/decode/scoring.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/masking.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "common/experiment.hpp"
#include "common/tables.hpp"

namespace clearhead::ch31 {
namespace {

constexpr Size group_size = 5;
constexpr Size group_draws = 10;

/// The story, and a question to put after it. {0} is the adjective, and {1} the blank.
constexpr const char* story = "The animal didn't cross the street because it was too {0}.";
constexpr std::array questions{" The {1} was too {0}.", " By it I mean the {1}."};

/// Where the token first stands in the source.
Size place_of(const Passage& passage, TokenId token) {
    const Ids& ids = passage.source.ids();
    return std::ranges::find(ids, token) - ids.begin();
}

/// BERT fills in a blank where it stands. T5's decoder writes the blank's name, and then the word.
Question question_of(const TextModel& model, const std::string& adjective, const char* ending) {
    const Tokenizer& tokenizer = model.reader();
    const auto text = [&](const char* blank) {
        return fmt::format(fmt::runtime(std::string(story) + ending), adjective, blank);
    };
    const TokenId animal = token_of(tokenizer, "animal");
    const TokenId street = token_of(tokenizer, "street");
    if (model.architecture() == Architecture::encoder_only) {
        const Ids ids = stack_input(model, text("[MASK]"));
        const TokenId mask = tokenizer.conventions().mask.value_or(mask_id(tokenizer.size()));
        const Size gap = place_of({ids}, mask);
        return {{ids, ids}, gap, animal, street, gap};
    }
    const TokenId blank = tokenizer.read("<extra_id_0>").at(0);
    const Ids source = tokenizer.framed(tokenizer.read(text("<extra_id_0>")));
    return {{source, Ids{blank, animal}}, 1, animal, street, place_of({source}, blank)};
}

/// The weights from "it" to the two nouns, in every head that reads the story.
struct Links {
    HeadScores animal;
    HeadScores street;
};

Links links_in(const TextModel& model, const std::string& adjective, const char* ending = "") {
    const Question text = question_of(model, adjective, ending);
    const bool is_single = model.architecture() == Architecture::encoder_only;
    const Labels heads = head_names(model.model(), is_single ? "stack" : "encoder");
    const Size it = place_of(text.passage, token_of(model.reader(), "it"));
    const auto to = [&](TokenId noun) {
        return link(model.model(), text.passage, heads, it, place_of(text.passage, noun));
    };
    return {to(text.first), to(text.second)};
}

/// Chapter 18's measure: how much more weight a noun gets when it is the one that is meant.
HeadScores tracking(const Links& a, const Links& p) {
    HeadScores moved{a.animal.heads};
    for (const std::string& head : moved.heads) {
        moved.scores.push_back(
            (a.animal.of(head) - p.animal.of(head) + p.street.of(head) - a.street.of(head)) / 2);
    }
    return moved;
}

void print_links(const Labels& heads, const Links& a, const Links& p, const Labels& adjectives) {
    example::Table table{{"head", adjectives[0] + ": animal", "street", adjectives[1] + ": animal",
                          "street", "tracking"}};
    const HeadScores moved = tracking(a, p);
    for (const std::string& head : heads) {
        table.push_back({short_name(head)});
        for (const HeadScores* column : {&a.animal, &a.street, &p.animal, &p.street, &moved}) {
            table.back().push_back(format_number(column->of(head), 2));
        }
    }
    print_table(table);
}

/// One question about the first story, with the second story's heads to patch it from.
struct Trial {
    Trial(const TextModel& reader, const Labels& adjectives, const char* ending)
        : model(reader.model()),
          question(question_of(reader, adjectives[0], ending)),
          other(question_of(reader, adjectives[1], ending)),
          donor(watch(model, other.passage, "*.head.*.output")),
          own_margin(margin(model, question)),
          other_margin(margin(model, other)),
          it{place_of(question.passage, token_of(reader.reader(), "it")), 1} {
        require(std::abs(own_margin - other_margin) > 1e-3,
                "the two adjectives get the same answer, so there is no difference to patch");
    }

    /// How far the patch moves the margin, in per cent of the way to the second story's.
    double effect(const Labels& heads, Range tokens) const {
        const Real patched = patched_margin(model, question, donor, heads, tokens);
        return 100 * (own_margin - patched) / (own_margin - other_margin);
    }

    const Model& model;
    Question question;
    Question other;
    Activations donor;
    Real own_margin;
    Real other_margin;
    Range it;
};

/// A row of the table: the effect of each group of heads at "it", at the blank, and everywhere.
Labels effects(const Trial& trial, const std::string& name, const std::vector<Labels>& groups) {
    Labels cells{name};
    const Question& question = trial.question;
    for (const Range tokens :
         {trial.it, Range{question.gap, 1}, question.passage.source.packing()[0]}) {
        std::vector<double> found;
        found.reserve(groups.size());
        for (const Labels& heads : groups) {
            found.push_back(trial.effect(heads, tokens));
        }
        cells.push_back(example::spread_text(found, 1));
    }
    return cells;
}

void print_patches(const Trial& trial, const HeadScores& linked, const HeadScores& moved,
                   Random random) {  // a copy, so that each question has the same controls
    const Labels strongest = linked.best(group_size);
    const Labels movers = moved.best(group_size);
    Labels rest = linked.heads;
    std::erase_if(rest, [&](const std::string& head) { return std::ranges::count(movers, head); });
    std::vector<Labels> controls(group_draws);
    for (Labels& heads : controls) {
        heads = other_heads(rest, strongest, random);
    }
    print_table(
        {{"heads patched", "at it, %", "at the blank, %", "everywhere, %"},
         effects(trial, fmt::format("{} strongest links", group_size), {strongest}),
         effects(trial, fmt::format("{} that track best", group_size), {movers}),
         effects(trial, fmt::format("{} others, {} draws", group_size, group_draws), controls),
         effects(trial, fmt::format("all {}", linked.heads.size()), {linked.heads})});
}

HeadScores patch_each(const Trial& trial, const Labels& heads) {
    HeadScores found{heads};
    for (const std::string& head : heads) {
        found.scores.push_back(trial.effect({head}, trial.it));
    }
    return found;
}

/// Refuses a model that has no blanks, and adjectives that would put the two stories out of step.
void require_suitable(const TextModel& model, const Labels& adjectives) {
    require(model.architecture() == Architecture::encoder_only ||
                (model.architecture() == Architecture::encoder_decoder &&
                 model.reader().read("<extra_id_0>").size() == 1),
            "'it' needs a model that fills in blanks: --model \"$(./run model bert)\", or t5");
    require(
        token_of(model.reader(), adjectives.at(0)) != token_of(model.reader(), adjectives.at(1)),
        "the two adjectives must differ");
}

}  // namespace

Real margin(const Model& model, const Question& question) {
    const Matrix logits = logits_of(model, question.passage);
    return logits(question.blank, question.first) - logits(question.blank, question.second);
}

HeadScores link(const Model& model, const Passage& sentence, const Labels& heads, Size from,
                Size to) {
    const Activations maps = watch(model, sentence, "*.weights");
    HeadScores found{heads};
    for (const std::string& head : heads) {
        found.scores.push_back(maps.at(head + ".weights")(from, to));
    }
    return found;
}

Real patched_margin(const Model& model, const Question& question, const Activations& donor,
                    const Labels& heads, Range tokens) {
    std::list<Probe> patches;
    for (const std::string& head : heads) {
        patches.emplace_back(model.parameters(), head + ".output", [&](const ProbePoint& at) {
            const Tensor theirs(Block(donor.at(at.name)).take_rows(tokens).copy());
            return pasted_in(at.value, theirs, tokens.first, 0);
        });
    }
    return margin(model, question);
}

Canvas show_pronoun(const TextModel& model, const Labels& adjectives, Random& random) {
    require_suitable(model, adjectives);
    const auto architecture = architecture_choices.name(model.architecture());
    const Links a = links_in(model, adjectives[0]);
    const Links p = links_in(model, adjectives[1]);
    const HeadScores moved = tracking(a, p);
    print_heading(fmt::format("Links from it, {}", architecture));
    fmt::print("\nThe strongest links to animal:\n");
    print_links(a.animal.best(group_size), a, p, adjectives);
    fmt::print("\nThe heads that track best:\n");
    print_links(moved.best(group_size), a, p, adjectives);

    print_heading(fmt::format("Patching, {}", architecture));
    std::vector<Canvas> maps{head_map("From “it” to “animal”: " + adjectives[0], a.animal, 1),
                             head_map("From “it” to “animal”: " + adjectives[1], p.animal, 1)};
    for (const char* ending : questions) {
        const Trial trial(model, adjectives, ending);
        const std::string asked = fmt::format(fmt::runtime(ending + 1), adjectives[0], "__");
        fmt::print("\n\"{}\" The margin is {:.2f} for {}, and {:.2f} for {}.\n", asked,
                   trial.own_margin, adjectives[0], trial.other_margin, adjectives[1]);
        const HeadScores still = tracking(links_in(model, adjectives[0], ending),
                                          links_in(model, adjectives[1], ending));
        const std::string best = moved.best(1)[0];
        fmt::print("With this question in the text, the tracking of {} is {:.2f}.\n",
                   short_name(best), still.of(best));
        print_patches(trial, a.animal, moved, random);
        maps.push_back(head_map("Effect at “it”, %: " + asked, patch_each(trial, moved.heads), 20));
    }
    return panels(maps, 2);
}

}  // namespace clearhead::ch31
