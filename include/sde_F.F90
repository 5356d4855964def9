! Software-defined events for Fortran 2008. Compile this file with your library; link with -lsde.
!
! Each subroutine is the call of the same name in sde_lib.h, with an optional last argument for its
! result. Trailing blanks of names are dropped. Pass variables with C_loc and procedures with
! C_funloc. The functions that end in _F08 are the C calls themselves: texts end in C_null_char.
module papi_sde_fortran_wrappers
  use, intrinsic :: iso_c_binding
  implicit none
  private :: terminated, report

  integer(C_int), parameter :: PAPI_SDE_RO = 0, PAPI_SDE_RW = 1
  integer(C_int), parameter :: PAPI_SDE_DELTA = 0, PAPI_SDE_INSTANT = 16
  integer(C_int), parameter :: PAPI_SDE_long_long = 0, PAPI_SDE_int = 1
  integer(C_int), parameter :: PAPI_SDE_double = 2, PAPI_SDE_float = 3
  integer(C_int), parameter :: PAPI_SDE_SUM = 0, PAPI_SDE_MAX = 1, PAPI_SDE_MIN = 2
  integer(C_int), parameter :: SDE_OK = 0, SDE_EINVAL = -1, SDE_ENOMEM = -2, SDE_ECMP = -4
  integer(C_int), parameter :: SDE_ENOEVNT = -7, SDE_EMISC = -14

  ! What papi_sde_hook_list_events is given: papi_sde_fptr_struct_t, member for member.
  type, bind(C) :: fptr_struct_t
    type(C_funptr) :: init, shutdown, register_counter, register_counter_cb, unregister_counter
    type(C_funptr) :: describe_counter, add_counter_to_group, create_counter, inc_counter
    type(C_funptr) :: create_recorder, create_counting_set, counting_set_insert
    type(C_funptr) :: counting_set_remove, record, reset_recorder, reset_counter
    type(C_funptr) :: get_counter_handle
  end type

  interface
    type(C_ptr) function papif_sde_init_F08(lib_name) bind(C, name='papi_sde_init')
      import
      character(kind=C_char), intent(in) :: lib_name(*)
    end function

    type(C_ptr) function papif_sde_get_counter_handle_F08(handle, event_name) &
        bind(C, name='papi_sde_get_counter_handle')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*)
    end function

    integer(C_int) function papif_sde_shutdown_F08(handle) bind(C, name='papi_sde_shutdown')
      import
      type(C_ptr), value :: handle
    end function

    integer(C_int) function papif_sde_register_counter_F08(handle, event_name, cntr_mode, &
        cntr_type, counter) bind(C, name='papi_sde_register_counter')
      import
      type(C_ptr), value :: handle, counter
      character(kind=C_char), intent(in) :: event_name(*)
      integer(C_int), value :: cntr_mode, cntr_type
    end function

    integer(C_int) function papif_sde_register_counter_cb_F08(handle, event_name, cntr_mode, &
        cntr_type, func_ptr, param) bind(C, name='papi_sde_register_counter_cb')
      import
      type(C_ptr), value :: handle, param
      character(kind=C_char), intent(in) :: event_name(*)
      integer(C_int), value :: cntr_mode, cntr_type
      type(C_funptr), value :: func_ptr
    end function

    integer(C_int) function papif_sde_unregister_counter_F08(handle, event_name) &
        bind(C, name='papi_sde_unregister_counter')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*)
    end function

    integer(C_int) function papif_sde_describe_counter_F08(handle, event_name, event_desc) &
        bind(C, name='papi_sde_describe_counter')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*), event_desc(*)
    end function

    integer(C_int) function papif_sde_add_counter_to_group_F08(handle, event_name, group_name, &
        flags) bind(C, name='papi_sde_add_counter_to_group')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*), group_name(*)
      integer(C_int32_t), value :: flags
    end function

    integer(C_int) function papif_sde_create_counter_F08(handle, event_name, cntr_mode, &
        counter_handle) bind(C, name='papi_sde_create_counter')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*)
      integer(C_int), value :: cntr_mode
      type(C_ptr), intent(out) :: counter_handle
    end function

    integer(C_int) function papif_sde_inc_counter_F08(counter_handle, increment) &
        bind(C, name='papi_sde_inc_counter')
      import
      type(C_ptr), value :: counter_handle
      integer(C_long_long), value :: increment
    end function

    integer(C_int) function papif_sde_reset_counter_F08(counter_handle) &
        bind(C, name='papi_sde_reset_counter')
      import
      type(C_ptr), value :: counter_handle
    end function

    integer(C_int) function papif_sde_create_recorder_F08(handle, event_name, typesize, &
        cmpr_func_ptr, record_handle) bind(C, name='papi_sde_create_recorder')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: event_name(*)
      integer(C_size_t), value :: typesize
      type(C_funptr), value :: cmpr_func_ptr
      type(C_ptr), intent(out) :: record_handle
    end function

    integer(C_int) function papif_sde_record_F08(record_handle, typesize, value_to_rec) &
        bind(C, name='papi_sde_record')
      import
      type(C_ptr), value :: record_handle, value_to_rec
      integer(C_size_t), value :: typesize
    end function

    integer(C_int) function papif_sde_reset_recorder_F08(record_handle) &
        bind(C, name='papi_sde_reset_recorder')
      import
      type(C_ptr), value :: record_handle
    end function

    integer(C_int) function papif_sde_create_counting_set_F08(handle, cset_name, cset_handle) &
        bind(C, name='papi_sde_create_counting_set')
      import
      type(C_ptr), value :: handle
      character(kind=C_char), intent(in) :: cset_name(*)
      type(C_ptr), intent(out) :: cset_handle
    end function

    integer(C_int) function papif_sde_counting_set_insert_F08(cset_handle, element_size, &
        hashable_size, element, type_id) bind(C, name='papi_sde_counting_set_insert')
      import
      type(C_ptr), value :: cset_handle, element
      integer(C_size_t), value :: element_size, hashable_size
      integer(C_int32_t), value :: type_id
    end function

    integer(C_int) function papif_sde_counting_set_remove_F08(cset_handle, hashable_size, &
        element, type_id) bind(C, name='papi_sde_counting_set_remove')
      import
      type(C_ptr), value :: cset_handle, element
      integer(C_size_t), value :: hashable_size
      integer(C_int32_t), value :: type_id
    end function

    integer(C_int) function papi_sde_compare_long_long(p1, p2) &
        bind(C, name='papi_sde_compare_long_long')
      import
      type(C_ptr), value :: p1, p2
    end function

    integer(C_int) function papi_sde_compare_int(p1, p2) bind(C, name='papi_sde_compare_int')
      import
      type(C_ptr), value :: p1, p2
    end function

    integer(C_int) function papi_sde_compare_double(p1, p2) bind(C, name='papi_sde_compare_double')
      import
      type(C_ptr), value :: p1, p2
    end function

    integer(C_int) function papi_sde_compare_float(p1, p2) bind(C, name='papi_sde_compare_float')
      import
      type(C_ptr), value :: p1, p2
    end function
  end interface

contains

  pure function terminated(text)
    character(len=*), intent(in) :: text
    character(kind=C_char, len=len_trim(text) + 1) :: terminated
    terminated = trim(text)//C_null_char
  end function

  subroutine report(status, error)
    integer(C_int), intent(in) :: status
    integer, intent(out), optional :: error
    if (present(error)) error = status
  end subroutine

  ! As in C, a null handle mutes the calls that it is passed to, so that is no error.
  subroutine papif_sde_init(lib_name, handle, error)
    character(len=*), intent(in) :: lib_name
    type(C_ptr), intent(out) :: handle
    integer, intent(out), optional :: error
    handle = papif_sde_init_F08(terminated(lib_name))
    call report(SDE_OK, error)
  end subroutine

  subroutine papif_sde_get_counter_handle(handle, event_name, counter_handle, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name
    type(C_ptr), intent(out) :: counter_handle
    integer, intent(out), optional :: error
    counter_handle = papif_sde_get_counter_handle_F08(handle, terminated(event_name))
    call report(merge(SDE_OK, SDE_EINVAL, C_associated(counter_handle)), error)
  end subroutine

  subroutine papif_sde_shutdown(handle, error)
    type(C_ptr), intent(in) :: handle
    integer, intent(out), optional :: error
    call report(papif_sde_shutdown_F08(handle), error)
  end subroutine

  subroutine papif_sde_register_counter(handle, event_name, cntr_mode, cntr_type, counter, error)
    type(C_ptr), intent(in) :: handle, counter
    character(len=*), intent(in) :: event_name
    integer(C_int), intent(in) :: cntr_mode, cntr_type
    integer, intent(out), optional :: error
    call report(papif_sde_register_counter_F08(handle, terminated(event_name), cntr_mode, &
        cntr_type, counter), error)
  end subroutine

  subroutine papif_sde_register_counter_cb(handle, event_name, cntr_mode, cntr_type, func_ptr, &
      param, error)
    type(C_ptr), intent(in) :: handle, param
    character(len=*), intent(in) :: event_name
    integer(C_int), intent(in) :: cntr_mode, cntr_type
    type(C_funptr), intent(in) :: func_ptr
    integer, intent(out), optional :: error
    call report(papif_sde_register_counter_cb_F08(handle, terminated(event_name), cntr_mode, &
        cntr_type, func_ptr, param), error)
  end subroutine

  subroutine papif_sde_unregister_counter(handle, event_name, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name
    integer, intent(out), optional :: error
    call report(papif_sde_unregister_counter_F08(handle, terminated(event_name)), error)
  end subroutine

  subroutine papif_sde_describe_counter(handle, event_name, event_desc, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name, event_desc
    integer, intent(out), optional :: error
    call report(papif_sde_describe_counter_F08(handle, terminated(event_name), &
        terminated(event_desc)), error)
  end subroutine

  subroutine papif_sde_add_counter_to_group(handle, event_name, group_name, flags, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name, group_name
    integer(C_int32_t), intent(in) :: flags
    integer, intent(out), optional :: error
    call report(papif_sde_add_counter_to_group_F08(handle, terminated(event_name), &
        terminated(group_name), flags), error)
  end subroutine

  subroutine papif_sde_create_counter(handle, event_name, cntr_mode, counter_handle, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name
    integer(C_int), intent(in) :: cntr_mode
    type(C_ptr), intent(out) :: counter_handle
    integer, intent(out), optional :: error
    call report(papif_sde_create_counter_F08(handle, terminated(event_name), cntr_mode, &
        counter_handle), error)
  end subroutine

  subroutine papif_sde_inc_counter(counter_handle, increment, error)
    type(C_ptr), intent(in) :: counter_handle
    integer(C_long_long), intent(in) :: increment
    integer, intent(out), optional :: error
    call report(papif_sde_inc_counter_F08(counter_handle, increment), error)
  end subroutine

  subroutine papif_sde_reset_counter(counter_handle, error)
    type(C_ptr), intent(in) :: counter_handle
    integer, intent(out), optional :: error
    call report(papif_sde_reset_counter_F08(counter_handle), error)
  end subroutine

  subroutine papif_sde_create_recorder(handle, event_name, typesize, cmpr_func_ptr, &
      record_handle, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: event_name
    integer(C_size_t), intent(in) :: typesize
    type(C_funptr), intent(in) :: cmpr_func_ptr
    type(C_ptr), intent(out) :: record_handle
    integer, intent(out), optional :: error
    call report(papif_sde_create_recorder_F08(handle, terminated(event_name), typesize, &
        cmpr_func_ptr, record_handle), error)
  end subroutine

  subroutine papif_sde_record(record_handle, typesize, value_to_rec, error)
    type(C_ptr), intent(in) :: record_handle, value_to_rec
    integer(C_size_t), intent(in) :: typesize
    integer, intent(out), optional :: error
    call report(papif_sde_record_F08(record_handle, typesize, value_to_rec), error)
  end subroutine

  subroutine papif_sde_reset_recorder(record_handle, error)
    type(C_ptr), intent(in) :: record_handle
    integer, intent(out), optional :: error
    call report(papif_sde_reset_recorder_F08(record_handle), error)
  end subroutine

  subroutine papif_sde_create_counting_set(handle, cset_name, cset_handle, error)
    type(C_ptr), intent(in) :: handle
    character(len=*), intent(in) :: cset_name
    type(C_ptr), intent(out) :: cset_handle
    integer, intent(out), optional :: error
    call report(papif_sde_create_counting_set_F08(handle, terminated(cset_name), cset_handle), &
        error)
  end subroutine

  subroutine papif_sde_counting_set_insert(cset_handle, element_size, hashable_size, element, &
      type_id, error)
    type(C_ptr), intent(in) :: cset_handle, element
    integer(C_size_t), intent(in) :: element_size, hashable_size
    integer(C_int32_t), intent(in) :: type_id
    integer, intent(out), optional :: error
    call report(papif_sde_counting_set_insert_F08(cset_handle, element_size, hashable_size, &
        element, type_id), error)
  end subroutine

  subroutine papif_sde_counting_set_remove(cset_handle, hashable_size, element, type_id, error)
    type(C_ptr), intent(in) :: cset_handle, element
    integer(C_size_t), intent(in) :: hashable_size
    integer(C_int32_t), intent(in) :: type_id
    integer, intent(out), optional :: error
    call report(papif_sde_counting_set_remove_F08(cset_handle, hashable_size, element, type_id), &
        error)
  end subroutine
end module
