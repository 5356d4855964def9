papillon_test(faults SOURCES faults.c LIBRARIES papi_sim sde_shared)
