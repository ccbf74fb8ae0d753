#include "small_assistant.hpp"

#include "clearhead/decode/cache.hpp"
#include "clearhead/decode/sampling.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::example {

std::vector<Fact> made_facts() {
    const Lines animals = split_words(
        "fox owl bear wolf deer hare frog toad crow swan duck goat mole seal otter mouse horse "
        "sheep "
        "snake eagle camel zebra tiger lion panda moose lynx stork heron robin finch gecko bison "
        "llama "
        "badger beaver rabbit turtle parrot monkey");
    const Lines colours = split_words("red grey brown black white green golden blue");
    const Lines homes = split_words("hills forest marsh desert valley meadow mountains caves");
    const Lines foods = split_words("berries fish seeds leaves insects roots nuts grass");
    Random random(mix(0, "facts"));
    const auto any = [&](const Lines& words) { return words[random.below(words.size())]; };
    std::vector<Fact> facts;
    for (Size i = 0; i < animals.size(); ++i) {
        const std::string& name = animals[i];
        const bool held_out = i % 5 == 0;
        facts.push_back({fmt::format("What colour is the {}?", name),
                         fmt::format("The {} is {}.", name, any(colours)), held_out});
        facts.push_back({fmt::format("Where does the {} live?", name),
                         fmt::format("The {} lives in the {}.", name, any(homes)), held_out});
        facts.push_back({fmt::format("What does the {} eat?", name),
                         fmt::format("The {} eats {}.", name, any(foods)), held_out});
    }
    return facts;
}

TextModel small_language_model(const Experiment& experiment) {
    const std::vector<Fact> facts = made_facts();
    Random random(experiment.seed);
    std::string text;
    for (Size paragraph = 0; paragraph < 3000; ++paragraph) {  // each is about one animal
        const Size first = 3 * random.below(facts.size() / 3);
        for (Size line = 0; line < 3; ++line) {
            text += facts[first + random.below(3)].statement + "\n";
        }
    }
    Recipe recipe = preset("text");
    for (const auto& [name, value] : {std::pair{"layers", "2"},
                                      {"d_model", "64"},
                                      {"d_ff", "128"},
                                      {"vocabulary", "600"},
                                      {"max_length", "64"},
                                      {"optimiser", "adam"},
                                      {"learning_rate", "4e-3"},
                                      {"weight_decay", "0.1"},
                                      {"smoothing", "0"},
                                      {"steps", "1000"}}) {
        set_setting(recipe, name, value);
    }
    recipe.training.seed = experiment.seed;
    recipe.training.threads = experiment.threads;
    return train_model({.recipe = recipe, .train = without_sources({text})}).model;
}

TextModel taught(const TextModel& model, const std::shared_ptr<Lesson>& lesson, Recipe recipe,
                 const Experiment& experiment) {
    recipe.training.seed = experiment.seed;
    recipe.training.threads = experiment.threads;
    TextModel copy = model;
    copy.network = std::get<DecoderOnly>(model.network).clone();
    return train_model({.recipe = with_shape_of(copy, recipe), .train = {}, .lesson = lesson},
                       ModelFolder{.path = {}, .base = {}, .published = false, .whole = copy})
        .model;
}

std::vector<Ids> answers_to(const TextModel& model, const std::vector<Conversation>& conversations,
                            double temperature, Size limit) {
    const UsingProducts products({.threads = 0});
    const ChatLayout layout = model.chat.value_or(ChatLayout{});
    // A search opens each text with the start token, so we make that the first of every prompt.
    struct OpenedByTurn : CachedPredictor {
        using CachedPredictor::CachedPredictor;
        SpecialIds special_ids() const override { return ids; }
        SpecialIds ids;
    };
    std::vector<Ids> prompts;
    for (const Conversation& conversation : conversations) {
        const Ids prompt = chat_prompt(conversation, layout, model.reader());
        prompts.emplace_back(prompt.begin() + 1, prompt.end());
    }
    OpenedByTurn predictor(std::get<DecoderOnly>(model.network), prompts);
    predictor.ids = model.model().special_ids();
    predictor.ids.start = layout.before.empty() ? layout.open : layout.before[0];
    return sample(predictor, std::vector<Size>(prompts.size(), limit), {temperature}, 1);
}

std::string answer_text(const TextModel& model, Ids answer) {
    const bool ended = model.model().special_ids().is_end(answer.back());
    answer.resize(answer.size() - (ended ? 1 : 0));
    return normalise(model.reader().decode(answer)) + (ended ? "" : " ...");
}

}  // namespace clearhead::example
