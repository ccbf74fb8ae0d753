#include "mpi/launch.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

Size number_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::strtoul(value, nullptr, 10) : 0;
}

/// A launcher tells each process how many it started: Open MPI's, MPICH's, and Slurm's srun. Slurm
/// also gives SLURM_NTASKS to a batch script, which is one process, so that counts only in a step.
Size launched_processes() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const Size count = number_in(name); count > 0) {
            return count;
        }
    }
    const Size rank =
        std::max({number_in("PMIX_RANK"), number_in("PMI_RANK"), number_in("SLURM_PROCID")});
    const bool in_step = rank > 0 || std::getenv("SLURM_STEP_ID") != nullptr;
    return std::max(in_step ? number_in("SLURM_NTASKS") : 1, rank + 1);
}

}  // namespace

void run_as_team(const TeamWork& work) {
    const Size processes = launched_processes();
    if (processes > 1) {
        detail::run_with_mpi(processes, work);
    } else {
        work(alone);
    }
}

void require_agreement(const Team& team, std::uint64_t value, std::string_view complaint) {
    std::array<Real, 64> votes{};  // one for each bit, because a Real cannot hold the whole value
    for (Size bit = 0; bit < votes.size(); ++bit) {
        votes[bit] = static_cast<Real>((value >> bit) & 1U);
    }
    team.sum(votes);
    for (const Real count : votes) {
        require(count == 0 || count == static_cast<Real>(team.size()), "{}", complaint);
    }
}

}  // namespace clearhead
