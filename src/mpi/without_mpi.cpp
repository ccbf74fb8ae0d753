// In a build without MPI, each process would take itself for the only one and write the same files.
#include "clearhead/tensor/error.hpp"
#include "mpi/launch.hpp"

namespace clearhead {

void detail::run_with_mpi(Size processes, const TeamWork& /*work*/) {
    fail(
        "started as one of {} processes, but built without MPI; leave out mpirun or srun, or "
        "install Open "
        "MPI and build again with -DCLEARHEAD_MPI=ON",
        processes);
}

}  // namespace clearhead
