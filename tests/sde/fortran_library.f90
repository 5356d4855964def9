! A library that uses every subroutine of the Fortran module. fortran.c reads its events.
module fortran_library
  use papi_sde_fortran_wrappers
  implicit none
  real(C_double), target :: residual = 0.125_C_double
contains

  integer(C_long_long) function answer(param) bind(C)
    type(C_ptr), value :: param
    answer = merge(0, 42, C_associated(param))
  end function

  ! The result is that of the one call that should fail.
  integer(C_int) function use_fortran_module() bind(C)
    type(C_ptr) :: library, counter, found, recorder, elements
    integer(C_int), target :: i
    character(len=20) :: padded = 'steps'
    type(C_funptr) :: callback, comparator
    integer :: error

    callback = C_funloc(answer)
    comparator = C_funloc(papi_sde_compare_int)
    call papif_sde_init('Other', library)
    call papif_sde_create_counter(library, 'gone', PAPI_SDE_INSTANT, counter)
    call papif_sde_shutdown(library)

    call papif_sde_init('L', library, error)
    call papif_sde_register_counter(library, 'residual', PAPI_SDE_INSTANT, PAPI_SDE_double, &
        C_loc(residual))
    call papif_sde_register_counter_cb(library, 'answer', PAPI_SDE_INSTANT, PAPI_SDE_long_long, &
        callback, C_null_ptr)
    call papif_sde_create_counter(library, padded, PAPI_SDE_INSTANT, counter)
    call papif_sde_describe_counter(library, padded, 'Steps taken')
    call papif_sde_get_counter_handle(library, 'steps', found)
    call papif_sde_inc_counter(counter, 100_C_long_long)
    call papif_sde_reset_counter(counter)
    call papif_sde_inc_counter(found, 7_C_long_long)
    call papif_sde_add_counter_to_group(library, 'steps', 'least', PAPI_SDE_MIN)
    error = papif_sde_add_counter_to_group_F08(library, 'answer'//C_null_char, &
        'least'//C_null_char, PAPI_SDE_MIN)

    call papif_sde_create_recorder(library, 'r', C_sizeof(i), comparator, recorder)
    call papif_sde_create_counting_set(library, 's', elements)
    do i = 1, 5
      if (i == 3) call papif_sde_reset_recorder(recorder)
      call papif_sde_record(recorder, C_sizeof(i), C_loc(i))
      call papif_sde_counting_set_insert(elements, C_sizeof(i), C_sizeof(i), C_loc(i), 0)
      if (i == 3) call papif_sde_counting_set_remove(elements, C_sizeof(i), C_loc(i), 0)
    end do

    call papif_sde_unregister_counter(library, 'unknown', error)
    use_fortran_module = error
  end function

  subroutine list_by_name(calls, pointers) bind(C)
    type(fptr_struct_t), intent(in) :: calls
    type(C_funptr), intent(out) :: pointers(17)
    pointers = [calls%init, calls%shutdown, calls%register_counter, calls%register_counter_cb, &
        calls%unregister_counter, calls%describe_counter, calls%add_counter_to_group, &
        calls%create_counter, calls%inc_counter, calls%create_recorder, &
        calls%create_counting_set, calls%counting_set_insert, calls%counting_set_remove, &
        calls%record, calls%reset_recorder, calls%reset_counter, calls%get_counter_handle]
  end subroutine
end module
