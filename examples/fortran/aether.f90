! The part of aether.h that a Fortran program needs. Nothing here depends on the model.
module aether
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none

    integer(c_int), parameter :: aeth_ok = 0, aeth_host = 0, aeth_f64 = 6

    type, bind(C) :: aeth_memory
        type(c_ptr) :: data
        integer(c_int) :: space, scalar
        integer(c_int64_t) :: count
        integer(c_int) :: components
        integer(c_size_t) :: sample_stride, component_stride
    end type

    interface
        integer(c_int) function aeth_context_create(options, context) bind(C)
            import
            type(c_ptr), value :: options
            type(c_ptr), intent(out) :: context
        end function

        integer(c_int) function aeth_context_destroy(context) bind(C)
            import
            type(c_ptr), value :: context
        end function

        integer(c_int) function aeth_destroy(instance) bind(C)
            import
            type(c_ptr), value :: instance
        end function

        integer(c_int) function aeth_bind(instance, member, memory) bind(C)
            import
            type(c_ptr), value :: instance
            integer(c_int), value :: member
            type(aeth_memory), intent(in) :: memory
        end function

        integer(c_int) function aeth_collect(instance, member, root, memory) bind(C)
            import
            type(c_ptr), value :: instance
            integer(c_int), value :: member, root
            type(aeth_memory), intent(in) :: memory
        end function

        type(c_ptr) function aeth_last_error() bind(C)
            import
        end function

        integer(c_size_t) function strlen(text) bind(C)
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    ! Describes an array a(count, components). Its column-major order is the one that kernels use.
    type(aeth_memory) function doubles(data, count, components)
        type(c_ptr), intent(in) :: data
        integer, intent(in) :: count, components
        integer(c_size_t), parameter :: bytes = c_sizeof(0.0_c_double)
        doubles = aeth_memory(data, aeth_host, aeth_f64, count, components, bytes, bytes * count)
    end function

    subroutine check(status)
        integer(c_int), intent(in) :: status
        character(kind=c_char), pointer :: message(:)
        if (status == aeth_ok) return
        call c_f_pointer(aeth_last_error(), message, [strlen(aeth_last_error())])
        write (error_unit, '(*(a))') message
        error stop 1
    end subroutine

end module
