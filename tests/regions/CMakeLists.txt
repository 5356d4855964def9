if(NOT TARGET papillon)
    return()
endif()

add_executable(actor actor.c)
target_link_libraries(actor PRIVATE papi_sim sde_shared Threads::Threads)
# The tests pass on a machine whose LD_LIBRARY_PATH leads to another PAPI.
target_link_options(actor PRIVATE LINKER:--disable-new-dtags)

foreach(name calls gate ratios report runs tables totals values)
    papillon_test(${name} SOURCES ${name}.c reports.c LIBRARIES cli_shell)
    target_compile_definitions(test_regions_${name} PRIVATE
                               ACTOR_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
    add_dependencies(test_regions_${name} actor papillon workload)
endforeach()
