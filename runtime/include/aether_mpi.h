/* Contexts whose domains are spread over MPI ranks. Link Aether::mpi; docs/mpi.md is the manual.
 *
 * All ranks make the same calls in the same order, and get the same status. The
 * exceptions are views, bindings, params and queries, which involve no other rank.
 */
#ifndef AETHER_MPI_H
#define AETHER_MPI_H

#include <mpi.h>

#include <aether.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    bool progress_thread; /* moves halos while the interior is computed; needs MPI_THREAD_SERIALIZED */
    bool cuda_aware;      /* MPI takes device pointers. Open MPI is asked, so needs no telling */
} aeth_mpi_options;

/* Works on a duplicate of `communicator`. Either options may be NULL. Destroy the context before
 * MPI_Finalize. */
aeth_status aeth_mpi_context_create(const aeth_options *options, MPI_Comm communicator,
                                    const aeth_mpi_options *mpi_options, aeth_context **context);

#ifdef __cplusplus
}
#endif

#endif
