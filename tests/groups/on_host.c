#include "cases.h"

#include <string.h>

int launch_job(job work, int blocks, report reports[], void *stream)
{
    (void)stream;
    static commons shared;
    omp_set_dynamic(false);
    for (int block = 0; block < blocks; block++) {
        memset(&shared, 0xa5, sizeof shared);
#pragma omp parallel num_threads(work.threads)
        run_job(work, &shared, &reports[block * work.threads + omp_get_thread_num()]);
    }
    return 0;
}
