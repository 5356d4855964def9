if(NOT TARGET papillon)
    return()
endif()

papillon_test(saved SOURCES saved.c LIBRARIES cli_shell)
add_dependencies(test_roofline_saved papillon)

papillon_test(counters SOURCES counters.c LIBRARIES cli_shell)
add_dependencies(test_roofline_counters papillon steady)

if(NOT TARGET trace_tool OR NOT TARGET cli_symbols)
    papillon_skipped_test(traced "this build has no Valgrind tool or no libdw")
    return()
endif()

foreach(name loops marked)
    add_executable(roofline_${name} loops.c)
    set_target_properties(roofline_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(roofline_${name} PRIVATE Threads::Threads)
    target_compile_options(roofline_${name} PRIVATE -O2 -g -fno-tree-vectorize -fno-profile-arcs
                           -fno-test-coverage)
endforeach()
target_compile_definitions(roofline_marked PRIVATE MARKED)
target_link_libraries(roofline_marked PRIVATE papi_shared)

papillon_test(traced SOURCES traced.c LIBRARIES cli_shell)
add_dependencies(test_roofline_traced papillon roofline_loops roofline_marked)
