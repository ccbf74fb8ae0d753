// The program behind the book's panels. It is compiled for the browser, and for this machine too.

#include "web/panels.hpp"

using namespace clearhead;

int main(int argc, char** argv) {
    CLI::App app("What the book's live panels show, as lines of JSON.");
    app.require_subcommand(1);
    web::add_part_one(app);
    web::add_copy(app);
    web::add_translate(app);
    web::add_writing(app);
    web::add_knock_out(app);
    return run_program(app, argc, argv, [] {});
}
