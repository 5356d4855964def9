foreach(name counters events fitting hybrid presets)
    papillon_test(${name} SOURCES ${name}.c work.c LIBRARIES papi_sim)
endforeach()

papillon_test(drivers SOURCES drivers.c LIBRARIES sim_hal)

if(TARGET papillon)
    foreach(name commands fewest_passes)
        papillon_test(${name} SOURCES ${name}.c LIBRARIES cli_shell)
        add_dependencies(test_nodes_${name} papillon)
    endforeach()
    # It starts some thousands of processes, so an instrumented build takes a tenth of the cases.
    target_compile_definitions(test_nodes_fewest_passes PRIVATE
                               IS_SLOW_BUILD=$<OR:$<CONFIG:Debug>,$<BOOL:${PAPILLON_SANITIZE}>>)
else()
    papillon_skipped_test(commands "this build has no papillon command")
    papillon_skipped_test(fewest_passes "this build has no papillon command")
endif()

if(PFM_INCLUDE_DIR AND PFM_LIBRARY)
    papillon_test(libpfm SOURCES libpfm.c LIBRARIES sim_hal ${PFM_LIBRARY})
    target_include_directories(test_nodes_libpfm SYSTEM PRIVATE ${PFM_INCLUDE_DIR})
else()
    papillon_skipped_test(libpfm "this build has no libpfm4")
endif()
