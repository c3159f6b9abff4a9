/* The GPU code that a module carries for the runtime; aether/services.h says what each service does. */
#ifndef AETH_SERVICES_ALL_H
#define AETH_SERVICES_ALL_H

#include "services/moving.h"
#include "services/sorting.h"

#define AETH_DEFINE_SERVICES(module) \
    extern "C" const aeth_cuda_services module##cuda_services = { \
        aeth_services::survey_keys,     aeth_services::sort_by_digit,  aeth_services::find_starts, \
        aeth_services::flag_repeats,    aeth_services::list_unflagged, aeth_services::gather, \
        aeth_services::copy_box<false>, aeth_services::copy_box<true>};

#endif
