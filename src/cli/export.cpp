#include <algorithm>
#include <memory>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/peft.hpp"
#include "clearhead/formats/pytorch.hpp"
#include "clearhead/formats/tensor_reader.hpp"
#include "clearhead/platform/replacing.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct ExportOptions {
    std::string model;
    std::string out;
};

bool is_export(const Path& file) {
    try {
        const TensorReader reader(file);
        const auto is_ours = [](const StoredTensor& t) {
            return t.name == "source_embedding.weight";
        };
        return reader.metadata().contains("crc32") &&
               std::ranges::any_of(reader.tensors(), is_ours);
    } catch (const Error&) {
        return false;
    }
}

/// An adapter on our own translator is merged and written whole. Any other is for PEFT.
void run_export(const ExportOptions& options) {
    const ModelFolder folder = read_model_folder(options.model);
    const bool translates = folder.whole.architecture() == Architecture::encoder_decoder;
    if (folder.adaptation && (folder.published || !translates)) {
        require_new_folder(options.out);
        export_to_peft(folder, options.out);
        return;
    }
    require(translates,
            "{} describes a model that is {}, but here the architecture must be encoder-decoder",
            options.model, architecture_choices.name(folder.whole.architecture()));
    require_replaceable(options.out, is_export);
    write_safetensors(options.out, pytorch_weights(std::get<Transformer>(merged(folder).network)));
}

}  // namespace

void add_export(CommandLine& app) {
    const auto options = std::make_shared<ExportOptions>();
    CommandLine command = app.add_subcommand(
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
