// Chapter 31: four experiments on the inside of a trained model.

#include "31-looking-inside/induction.hpp"
#include "31-looking-inside/pronoun.hpp"
#include "31-looking-inside/words.hpp"
#include "clearhead/formats/model_files.hpp"
#include "program/program.hpp"

using namespace clearhead;

int main(int argc, char** argv) {
    CommandLine app("Chapter 31: four experiments on the inside of a trained model.");
    Labels experiments{"neighbours", "lens"};
    std::string folder;
    Labels words{"dog", "Hund", "red", "three"};
    std::string text = "Zwei Kinder spielen mit einem Hund im Schnee.";
    app.add_option("experiments", experiments, "Which to run")
        .one_of({"neighbours", "lens", "induction", "it"})
        .show_default();
    app.add_option("--model", folder, "A model's folder, if not the shipped translator");
    app.add_option("--words", words, "Whose neighbours are found").show_default();
    app.add_option("--text", text, "A sentence for the lens").show_default();
    app.footer("Example: ch31 induction --model \"$(./run model gpt2)\"");
    return run_program(app, argc, argv, [&] {
        const TextModel model = open_model(folder.empty() ? shipped_model_folder() : Path(folder));
        for (const std::string& name : experiments) {
            if (name == "neighbours") {
                ch31::show_neighbours(model, words);
            } else if (name == "lens") {
                ch31::show_lens(model, text);
            } else if (name == "induction") {
                ch31::show_induction(model);
            } else {
                ch31::show_pronoun(model);
            }
        }
    });
}
