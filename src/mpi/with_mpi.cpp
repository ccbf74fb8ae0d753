// A team of processes that talk through MPI. An MPI call that goes wrong ends the whole job by
// default, so there are no return codes to check.
#include <mpi.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

#include "clearhead/tensor/error.hpp"
#include "mpi/launch.hpp"

namespace clearhead {
namespace {

/// An error that every process knows of.
class TeamError : public Error {
  public:
    using Error::Error;
};

/// What a process does next: it sums this many numbers, or else it is one of the two below.
using Intent = std::int64_t;
constexpr Intent failed = -1;
constexpr Intent finished = -2;

class MpiTeam : public Team {
  public:
    MpiTeam() {
        // "Funnelled": we have threads, but only the main one calls MPI.
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level_);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }
    ~MpiTeam() override { MPI_Finalize(); }
    MpiTeam(const MpiTeam&) = delete;
    MpiTeam& operator=(const MpiTeam&) = delete;

    Size rank() const override { return static_cast<Size>(rank_); }
    Size size() const override { return static_cast<Size>(size_); }
    bool allows_threads() const { return thread_level_ >= MPI_THREAD_FUNNELED; }
    void sum(std::span<Real> numbers) const override;
    void roll_call(Intent ours, const std::string& cause = "") const;

  private:
    int rank_ = 0;
    int size_ = 1;
    int thread_level_ = MPI_THREAD_SINGLE;
};

void MpiTeam::sum(std::span<Real> numbers) const {
    static_assert(std::is_same_v<Real, float>);
    const auto count = static_cast<int>(numbers.size());  // a whole model has at most 10⁹
    roll_call(count);
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

/// The text that rank `sender` passes, in every process.
std::string broadcast(std::string text, int sender) {
    auto length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, sender, MPI_COMM_WORLD);
    text.resize(static_cast<Size>(length));
    MPI_Bcast(text.data(), length, MPI_CHAR, sender, MPI_COMM_WORLD);
    return text;
}

/// Every process says what it will do next. Unless they agree, all throw the same error.
void MpiTeam::roll_call(Intent ours, const std::string& cause) const {
    std::vector<Intent> all(size());
    MPI_Allgather(&ours, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
    if (const auto first = std::ranges::find(all, failed); first != all.end()) {
        const auto sender = static_cast<int>(first - all.begin());
        throw TeamError(fmt::format("rank {}: {}", sender, broadcast(cause, sender)));
    }
    if (std::ranges::count(all, ours) != size_) {
        throw TeamError("the ranks are out of step; all need the same command and the same files");
    }
}

/// For each core of this machine, 1 if this process may run on it and otherwise 0.
std::vector<int> allowed_cores() {
#ifdef __linux__
    cpu_set_t set;
    const bool known = sched_getaffinity(0, sizeof set, &set) == 0;
    std::vector<int> allowed(CPU_SETSIZE);
    for (Size core = 0; core < allowed.size(); ++core) {
        allowed[core] = known ? CPU_ISSET(core, &set) : core < std::thread::hardware_concurrency();
    }
    return allowed;
#else
    return std::vector<int>(std::max(std::thread::hardware_concurrency(), 1U), 1);
#endif
}

/// Lowers the default number of threads to our cores, divided by the ranks that compete for them.
/// mpirun may have given each rank cores of its own, or the same ones to several.
void share_cores() {
    const std::vector<int> ours = allowed_cores();
    std::vector<int> users(ours.size());
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(ours.data(), users.data(), static_cast<int>(ours.size()), MPI_INT, MPI_SUM,
                  machine);
    MPI_Comm_free(&machine);

    int cores = 0;
    int rivals = 1;
    for (Size core = 0; core < ours.size(); ++core) {
        cores += ours[core];
        rivals = std::max(rivals, ours[core] * users[core]);
    }
    omp_set_num_threads(std::clamp(cores / rivals, 1, omp_get_max_threads()));
}

/// However the work ends, the others hear of it, and so none is left waiting.
void work_and_report(const MpiTeam& team, const TeamWork& work) {
    try {
        require(team.allows_threads(), "this MPI allows no threads; use one that does");
        work(team);
    } catch (const TeamError&) {
        throw;  // they know already
    } catch (const std::exception& error) {
        team.roll_call(failed, error.what());
    }
    team.roll_call(finished);
}

}  // namespace

void detail::run_with_mpi(Size processes, const TeamWork& work) {
    const MpiTeam team;
    require(team.size() == processes,
            "{} processes were started but MPI joined {}; use the mpirun of the MPI that this "
            "program was built with, or srun --mpi=pmix",
            processes, team.size());
    share_cores();
    try {
        work_and_report(team, work);
    } catch (const TeamError&) {
        // If another rank exited with an error first, mpirun could end rank 0 before it had spoken.
        if (team.rank() == 0) {
            throw;
        }
    }
}

}  // namespace clearhead
