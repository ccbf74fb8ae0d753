#include "web/real_model.hpp"

#include <memory>

#include "clearhead/tensor/error.hpp"
#include "web/panels.hpp"

namespace clearhead::web {
namespace {

constexpr Size bits = 8;

struct KeepOptions {
    std::string model;
    std::string out = "/kept";
};

}  // namespace

void add_model_option(CommandLine& command, std::string& folder) {
    folder = "/model";  // where the page puts it
    command.add_option("--model", folder, "A language model's folder");
}

const ModelFolder& real_model(const std::string& folder) {
    static const ModelFolder model = read_model_folder(folder, {}, bits);
    require(model.whole.architecture() == Architecture::decoder_only,
            "this panel needs a language model, which is a decoder alone");
    model.whole.reader();  // refuses a model that has no tokeniser
    model.whole.require_token_head();
    return model;
}

void add_keep(CommandLine& app) {
    const auto options = std::make_shared<KeepOptions>();
    CommandLine command = app.add_subcommand("keep", "Round a model, and save it for later visits");
    add_model_option(command, options->model);
    command.add_option("--out", options->out, "A new folder");
    command.callback([options] { save_compact(real_model(options->model), bits, options->out); });
}

}  // namespace clearhead::web
