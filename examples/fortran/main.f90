module springs
    use aether
    implicit none

    integer(c_int), bind(C), protected :: springs_pos, springs_vel, springs_omega, springs_energy

    interface
        integer(c_int) function create_springs(context, count, model) bind(C)
            import
            type(c_ptr), value :: context
            integer(c_int64_t), value :: count
            type(c_ptr), intent(out) :: model
        end function

        integer(c_int) function step_springs(model, dt) bind(C)
            import
            type(c_ptr), value :: model
            real(c_double), value :: dt
        end function

        integer(c_int) function measure_springs(model) bind(C)
            import
            type(c_ptr), value :: model
        end function
    end interface
end module

! Each mass starts on a circular orbit, so its path and its energy are known.
program circles
    use springs
    implicit none

    integer, parameter :: n = 1000, steps = 2000
    real(c_double), parameter :: dt = 1.0e-3_c_double, t = steps * dt
    real(c_double), allocatable, target :: pos(:, :), vel(:, :), omega(:)
    real(c_double), target :: energy
    real(c_double) :: path_error, energy_error
    type(c_ptr) :: context, model
    integer :: i

    allocate (pos(n, 3), vel(n, 3), omega(n), source=0.0_c_double)
    omega(:) = [(1 + real(i, c_double) / n, i = 1, n)]
    pos(:, 1) = 1
    vel(:, 2) = omega

    call check(aeth_context_create(c_null_ptr, context))
    call check(create_springs(context, int(n, c_int64_t), model))
    call check(aeth_bind(model, springs_pos, doubles(c_loc(pos), n, 3)))
    call check(aeth_bind(model, springs_vel, doubles(c_loc(vel), n, 3)))
    call check(aeth_bind(model, springs_omega, doubles(c_loc(omega), n, 1)))
    do i = 1, steps
        call check(step_springs(model, dt))
    end do
    call check(measure_springs(model))
    call check(aeth_collect(model, springs_energy, 0, doubles(c_loc(energy), 1, 1)))
    call check(aeth_destroy(model))
    call check(aeth_context_destroy(context))

    path_error = maxval(hypot(pos(:, 1) - cos(omega * t), pos(:, 2) - sin(omega * t)))
    energy_error = abs(energy / sum(omega**2) - 1)
    deallocate (pos, vel, omega)
    print '(a, es8.1)', 'largest error in position:', path_error
    print '(a, es8.1)', 'relative error in energy: ', energy_error
    if (.not. (path_error < 4 * dt**2 .and. energy_error < dt**2)) error stop 'the errors are not of second order'
end program
