papillon_test(faults SOURCES faults.c LIBRARIES papi_sim sde_shared)
set_tests_properties(sweep/faults PROPERTIES COST 20) # the slowest under a sanitizer
