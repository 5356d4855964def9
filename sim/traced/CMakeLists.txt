if(NOT TARGET trace_tool)
    return()
endif()

papillon_objects(sim_traced LINKS sim
                 SOURCES costs.c gaps.c interrupts.c ledger.c profile.c source.c)
target_include_directories(sim_traced PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(sim_traced SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
