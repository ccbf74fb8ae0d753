// The program behind the book's panels. It is compiled for the browser, and for this machine too.

#include "clearhead/tensor/error.hpp"
#include "web/panels.hpp"

using namespace clearhead;

int main(int argc, char** argv) {
    CommandLine app("What the book's live panels show, as lines of JSON.");
    web::add_part_one(app);
    web::add_copy(app);
    web::add_translate(app);
    web::add_writing(app);
    web::add_knock_out(app);
    web::add_keep(app);
    web::add_predictions(app);
    web::add_chat(app);
    web::add_rewards(app);
    return run_program(app, argc, argv,
                       [&] { require(app.has_chosen(), "name a panel (see --help)"); });
}
