! Calls every PAPIF_ subroutine on the scripted machine; workload.h says what work() does.
program fortran
    use iso_c_binding
    implicit none
    include 'f90papi.h'

    interface
        subroutine use_scripted_machine() bind(c)
        end subroutine
        subroutine work(units) bind(c)
            import c_int
            integer(c_int), value :: units
        end subroutine
        integer(c_long) function pthread_self() bind(c)
            import c_long
        end function
    end interface

    integer :: check, set, number, failures = 0
    integer(8) :: values(2), count
    real :: real_time, cpu_time, rate

    call use_scripted_machine()
    call library()
    call threads()
    call names()
    call event_sets()
    call counting()
    call options()
    call timers()
    call machine()
    call devices()
    call rates()
    call counter_calls()
    call regions()
    call check_include_files(failures)
    call PAPIF_shutdown()
    call PAPIF_is_initialized(number)
    call expect(number == PAPI_NOT_INITED, 'shutdown')
    if (failures > 0) error stop

contains

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        if (holds) return
        print *, 'FAILED: ', what, '; check is ', check
        call PAPIF_perror('latest failure')
        failures = failures + 1
    end subroutine

    subroutine ok(what)
        character(*), intent(in) :: what
        call expect(check == PAPI_OK, what)
        check = 12345
    end subroutine

    subroutine library()
        check = 0
        call PAPIF_library_init(check)
        call expect(check == PAPI_EINVAL, 'library_init with another version')
        check = PAPI_VER_CURRENT
        call PAPIF_library_init(check)
        call expect(check == PAPI_VER_CURRENT, 'library_init')
        call PAPIF_set_debug(PAPI_QUIET, check); call ok('set_debug')
    end subroutine

    subroutine threads()
        call PAPIF_thread_init(pthread_self, check); call ok('thread_init')
        call PAPIF_thread_id(count)
        call expect(count == pthread_self(), 'thread_id')
        call PAPIF_register_thread(check); call ok('register_thread')
        call PAPIF_unregister_thread(check); call ok('unregister_thread')
        call PAPIF_register_thread(check)
        call PAPIF_unregster_thread(check); call ok('unregster_thread')
        call PAPIF_lock(PAPI_USR1_LOCK, check); call ok('lock')
        call PAPIF_unlock(PAPI_USR1_LOCK, check); call ok('unlock')
    end subroutine

    subroutine names()
        character(PAPI_MAX_STR_LEN) :: name, detail, summary, note
        character(8) :: short
        integer :: code, flags

        name = 'PAPI_L1_DCM'
        call PAPIF_event_name_to_code(name, code, check)
        call expect(code == PAPI_L1_DCM, 'a name loses its trailing blanks')
        name = repeat('x', len(name))
        call PAPIF_event_code_to_name(PAPI_TOT_INS, name, check)
        call expect(name == 'PAPI_TOT_INS', 'an output is padded with blanks')
        call PAPIF_event_code_to_name(PAPI_TOT_INS, short, check)
        call expect(short == 'PAPI_TOT', 'an output is cut to fit')
        call PAPIF_event_code_to_name(0, name, check)
        call expect(check < 0 .and. name == '', 'a bad code')

        call PAPIF_query_event(PAPI_TOT_CYC, check); call ok('query_event')
        call PAPIF_query_named_event('PAPI_TOT_CYC' // repeat(' ', 9000), check); call ok('blanks')
        call PAPIF_query_named_event('PAPI_TOT_CYC' // repeat(' ', 9000) // 'x', check)
        call expect(check < 0, 'a name that is too long is not cut to a valid one')
        call PAPIF_query_named_event('', check)
        call expect(check < 0, 'an empty name')

        call PAPIF_enum_event(code, PAPI_ENUM_EVENTS, check)
        call expect(code == PAPI_L1_ICM, 'enum_event')
        call PAPIF_get_event_info(PAPI_TOT_INS, name, detail, summary, number, note, flags, check)
        call expect(name == 'PAPI_TOT_INS' .and. detail /= '' .and. summary /= '' .and. &
                    number == 1 .and. flags == PAPI_PRESET_BIT_INS, 'get_event_info')
        call PAPIF_get_event_info(0, name, detail, summary, number, note, flags, check)
        call expect(check < 0, 'get_event_info with a bad code')
    end subroutine

    subroutine event_sets()
        integer :: codes(4)
        set = PAPI_NULL
        call PAPIF_create_eventset(set, check); call ok('create_eventset')
        call PAPIF_assign_eventset_component(set, 0, check); call ok('assign_eventset_component')
        call PAPIF_add_events(set, [PAPI_BR_INS, PAPI_LD_INS, PAPI_SR_INS], 3, check)
        call PAPIF_add_event(set, PAPI_TOT_INS, check); call ok('add_event')
        call PAPIF_add_named_event(set, 'PAPI_TOT_CYC  ', check); call ok('add_named_event')
        call PAPIF_num_events(set, number)
        call expect(number == 5, 'num_events')
        call PAPIF_remove_event(set, PAPI_BR_INS, check); call ok('remove_event')
        call PAPIF_remove_events(set, [PAPI_LD_INS], 1, check); call ok('remove_events')
        call PAPIF_remove_named_event(set, 'PAPI_SR_INS', check); call ok('remove_named_event')
        call PAPIF_list_events(set, codes, number, check)
        call expect(number == 2 .and. all(codes(1:2) == [PAPI_TOT_INS, PAPI_TOT_CYC]), 'list_events')
    end subroutine

    subroutine counting()
        integer(8) :: cycles
        call PAPIF_start(set, check); call ok('start')
        call PAPIF_state(set, number, check)
        call expect(number == PAPI_RUNNING, 'state')
        call work(1)
        call PAPIF_read(set, values, check)
        call expect(all(values == [1000000, 2000000]), 'read')
        call PAPIF_accum(set, values, check)
        call expect(values(1) == 2000000, 'accum')
        call work(3)
        call PAPIF_read_ts(set, values, cycles, check)
        call PAPIF_get_real_cyc(count)
        call expect(values(1) == 3000000 .and. cycles == count, 'read_ts')
        call PAPIF_write(set, values, check)
        call expect(check == PAPI_ENOSUPP, 'write')
        call PAPIF_reset(set, check); call ok('reset')
        call work(3000)
        call PAPIF_stop(set, values, check)
        call expect(values(2) == 6000000000_8, 'stop, with a count beyond 32 bits')
    end subroutine

    subroutine options()
        character(20) :: variable
        call PAPIF_set_event_domain(set, PAPI_DOM_KERNEL, check); call ok('set_event_domain')
        call PAPIF_get_domain(set, number, PAPI_DOMAIN, check)
        call expect(number == PAPI_DOM_KERNEL, 'the domain of a set')
        call PAPIF_set_cmp_domain(PAPI_DOM_KERNEL, 0, check); call ok('set_cmp_domain')
        call PAPIF_set_domain(PAPI_DOM_USER, check); call ok('set_domain')
        call PAPIF_get_domain(set, number, PAPI_DEFDOM, check)
        call expect(check == PAPI_OK .and. number == PAPI_DOM_USER, 'the default domain')
        call PAPIF_get_domain(set, number, PAPI_GRANUL, check)
        call expect(check == PAPI_EINVAL, 'a bad mode')
        call PAPIF_get_domain(99, number, PAPI_DOMAIN, check)
        call expect(check == PAPI_ENOEVST, 'the domain of no set')

        call PAPIF_set_cmp_granularity(PAPI_GRN_SYS, 0, check); call ok('set_cmp_granularity')
        call PAPIF_get_granularity(set, number, PAPI_DEFGRN, check)
        call expect(number == PAPI_GRN_SYS, 'the default granularity')
        call PAPIF_get_granularity(set, number, PAPI_GRANUL, check)
        call expect(number == PAPI_GRN_THR, 'the granularity of a set')
        call PAPIF_set_granularity(PAPI_GRN_THR, check); call ok('set_granularity')

        call PAPIF_multiplex_init(check); call ok('multiplex_init')
        call PAPIF_set_multiplex(set, check); call ok('set_multiplex')
        call PAPIF_get_multiplex(set, check)
        call expect(check == 1, 'get_multiplex')
        call PAPIF_set_inherit(PAPI_INHERIT_NONE, check); call ok('set_inherit')
        call PAPIF_set_inherit(PAPI_INHERIT_ALL, check)
        call expect(check == PAPI_ENOSUPP, 'inheritance without a set')
        call PAPIF_get_preload(variable, check)
        call expect(variable == 'LD_PRELOAD', 'get_preload')

        call PAPIF_cleanup_eventset(set, check); call ok('cleanup_eventset')
        call PAPIF_destroy_eventset(set, check)
        call expect(set == PAPI_NULL, 'destroy_eventset')
    end subroutine

    function clocks()
        integer(8) :: clocks(5)
        call PAPIF_get_real_cyc(clocks(1))
        call PAPIF_get_real_usec(clocks(2))
        call PAPIF_get_real_nsec(clocks(3))
        call PAPIF_get_virt_cyc(clocks(4))
        call PAPIF_get_virt_usec(clocks(5))
    end function

    subroutine timers()
        integer(8) :: before(5)
        before = clocks()
        call work(1)
        call expect(all(clocks() - before == [2000000, 1000, 1000000, 2000000, 1000]), 'timers')
    end subroutine

    subroutine machine()
        character(PAPI_HUGE_STR_LEN) :: vendor_name, model_name, path, name
        integer :: ncpu, nodes, cpus, vendor, model
        integer(8) :: text, text_end, data, data_end, bss, bss_end, memory(PAPIF_DMEM_MAXVAL)
        real :: revision, mhz

        call PAPIF_num_hwctrs(number)
        call expect(number == 6, 'num_hwctrs')
        call PAPIF_num_cmp_hwctrs(99, number)
        call expect(number == PAPI_ECMP, 'num_cmp_hwctrs')
        call PAPIF_get_clockrate(number)
        call expect(number == 2000, 'get_clockrate')
        call PAPIF_get_hardware_info(ncpu, nodes, cpus, vendor, vendor_name, model, model_name, &
                                     revision, mhz)
        call expect(cpus > 0 .and. cpus == ncpu * nodes .and. nint(mhz) == 2000 .and. &
                    index(model_name, 'simulated') > 0, 'get_hardware_info')
        call PAPIF_get_exe_info(path, name, text, text_end, data, data_end, bss, bss_end, check)
        call expect(name == 'test_bindings_fortran' .and. path(1:1) == '/' .and. text < text_end &
                    .and. data < data_end .and. bss <= bss_end, 'get_exe_info')
        call PAPIF_get_dmem_info(memory, check)
        call expect(any(memory(PAPIF_DMEM_PAGESIZE) == [4096, 16384, 65536]), 'get_dmem_info')
    end subroutine

    subroutine devices()
        character(PAPI_MAX_STR_LEN) :: text
        integer :: cpu, gpu
        call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, cpu, check)
        call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, gpu, check)
        call PAPIF_get_dev_type_attr(gpu, PAPI_DEV_TYPE_ATTR__CHAR_NAME, number, text, check)
        call expect(text == 'NVIDIA', 'a text of a device type')
        call PAPIF_get_dev_type_attr(cpu, PAPI_DEV_TYPE_ATTR__INT_COUNT, number, text, check)
        call expect(number == 1, 'a number of a device type')
        call PAPIF_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, number, text, check)
        call expect(index(text, 'simulated') > 0, 'a text of a device')
        call PAPIF_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_SIZE, number, text, check)
        call expect(number == 32768, 'a number of a device')
        call PAPIF_get_dev_type_attr(-1, PAPI_DEV_TYPE_ATTR__INT_COUNT, number, text, check)
        call expect(check == PAPI_EINVAL, 'a bad device type')
        call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, cpu, check)
        call expect(check == PAPI_EINVAL, 'the end of the device types')
    end subroutine

    ! Each call starts its measurement in the first round and reports it in the second.
    subroutine rates()
        integer(8) :: reference, core
        integer :: round
        do round = 1, 2
            call work(1)
            call PAPIF_ipc(real_time, cpu_time, count, rate, check)
        end do
        call expect(count == 1000000 .and. nint(10 * rate) == 5, 'ipc')
        do round = 1, 2
            call work(1)
            call PAPIF_epc(PAPI_FP_INS, real_time, cpu_time, reference, core, count, rate, check)
        end do
        call expect(count == 250000 .and. core == 2000000, 'epc')
        do round = 1, 2
            call work(1)
            call PAPIF_flops_rate(PAPI_FP_OPS, real_time, cpu_time, count, rate, check)
        end do
        call expect(nint(rate) == 500, 'flops_rate')
        do round = 1, 2
            call work(1)
            call PAPIF_flips_rate(PAPI_FP_INS, real_time, cpu_time, count, rate, check)
        end do
        call expect(nint(rate) == 250, 'flips_rate')
        call PAPIF_rate_stop(check); call ok('rate_stop')
    end subroutine

    subroutine counter_calls()
        call PAPIF_num_counters(number)
        call expect(number == 6, 'num_counters')
        call PAPIF_start_counters([PAPI_TOT_INS], 1, check); call ok('start_counters')
        call work(1)
        call PAPIF_read_counters(values, 1, check)
        call work(2)
        call PAPIF_accum_counters(values, 1, check)
        call expect(values(1) == 3000000, 'read_counters and accum_counters')
        call PAPIF_stop_counters(values, 1, check); call ok('stop_counters')

        call PAPIF_flops(real_time, cpu_time, count, rate, check)
        call work(1)
        call PAPIF_flops(real_time, cpu_time, count, rate, check)
        call expect(count == 500000, 'flops')
        call PAPIF_flips(real_time, cpu_time, count, rate, check)
        call expect(check == PAPI_EINVAL, 'flips while flops runs')
        call PAPIF_stop_counters(values, 1, check)
    end subroutine

    subroutine regions()
        call PAPIF_hl_region_begin('solver   ', check); call ok('hl_region_begin')
        call PAPIF_hl_read('solver ', check); call ok('hl_read')
        call PAPIF_hl_region_end('solver', check); call ok('hl_region_end')
        call PAPIF_hl_stop(check); call ok('hl_stop')
    end subroutine

end program
