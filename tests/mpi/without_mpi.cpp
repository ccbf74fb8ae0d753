// The clearhead command in a build without MPI.
#include <cstdlib>

#include "support/support.hpp"

using namespace clearhead::test;

TEST_CASE("a build without MPI refuses to be one of several processes", "[ch27]") {
    const char* const variable =
        GENERATE("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");
    const ScratchFolder folder;
    setenv(variable, "2", 1);  // as mpirun -n 2 does
    const Outcome outcome = run("clearhead", {"train", "--out", folder / "run", "--steps", "1"});
    unsetenv(variable);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors,
               ContainsSubstring("error: started as one of 2 processes, but built without MPI"));
    CHECK_FALSE(std::filesystem::exists(folder / "run"));
}

TEST_CASE("a rank of an unknown launcher is refused, and a batch script is one process", "[ch27]") {
    const auto [variable, is_refused] = GENERATE(table<const char*, bool>(
        {{"PMIX_RANK", true}, {"SLURM_PROCID", true}, {"SLURM_NTASKS", false}}));
    const ScratchFolder folder;
    setenv(variable, "2", 1);
    const Outcome outcome = run("clearhead", {"train", "--out", folder / "run", "--steps", "1"});
    unsetenv(variable);
    CHECK((outcome.status == 1) == is_refused);
}
