#include <memory>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/peft.hpp"
#include "clearhead/formats/pytorch.hpp"
#include "clearhead/platform/replacing.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct ExportOptions {
    std::string model;
    std::string out;
};

/// Any adapter but one on our own translator, which is merged and written whole.
bool is_for_peft(const Path& model) {
    return adaptation_in(model) &&
           (is_published(base_of(model)) ||
            open_model(model).architecture() != Architecture::encoder_decoder);
}

void run_export(const ExportOptions& options) {
    if (is_for_peft(options.model)) {
        require_new_folder(options.out);
        export_to_peft(options.model, options.out);
        return;
    }
    require_replaceable(options.out, ".safetensors", "source_embedding.weight");
    write_safetensors(options.out, pytorch_weights(load_model(options.model)));
}

}  // namespace

void add_export(CLI::App& app) {
    const auto options = std::make_shared<ExportOptions>();
    CLI::App& command = *app.add_subcommand(
        "export", "Write a translator for torch.nn.Transformer, or an adapter for PEFT");
    add_model_option(command, options->model);
    add_out_option(command, options->out, "PATH",
                   "A safetensors file, or for an adapter on a published model, a new folder");
    command.footer(R"(Examples:
  clearhead export --out de-en.safetensors
  clearhead export --model runs/tiny --out tiny.safetensors
  clearhead export --model runs/style --out style-for-peft)");
    command.callback([options] { run_export(*options); });
}

}  // namespace clearhead::cli
