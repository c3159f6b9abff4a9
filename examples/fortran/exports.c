/* The generated wrappers are inline and the members' numbers are enumerators. Fortran needs symbols. */
#include "springs.h"

const int springs_pos = springs_member_pos, springs_vel = springs_member_vel,
          springs_omega = springs_member_omega, springs_energy = springs_member_energy;

aeth_status create_springs(aeth_context *context, int64_t count, springs_model **model)
{
    const aeth_status status = springs_create(context, model);
    return status == AETH_OK ? springs_resize_masses(*model, count) : status;
}

aeth_status step_springs(springs_model *model, double dt)
{
    const aeth_status status = springs_set_dt(model, dt);
    return status == AETH_OK ? springs_step(model) : status;
}

aeth_status measure_springs(springs_model *model)
{
    const aeth_status status = springs_clear_energy(model);
    return status == AETH_OK ? springs_measure(model) : status;
}
