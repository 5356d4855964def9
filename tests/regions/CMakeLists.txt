if(NOT TARGET papillon)
    return()
endif()

add_executable(actor actor.c)
target_link_libraries(actor PRIVATE papi_sim sde_shared Threads::Threads)
# The tests pass on a machine whose LD_LIBRARY_PATH leads to another PAPI.
target_link_options(actor PRIVATE LINKER:--disable-new-dtags)

add_executable(victim victim.c)
target_link_libraries(victim PRIVATE papi_shared Threads::Threads)
target_link_options(victim PRIVATE LINKER:--disable-new-dtags)

add_executable(plugin_host plugin_host.c)
target_link_libraries(plugin_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
function(region_plugin name definitions)
    add_library(plugin_${name} MODULE plugin.c)
    set_target_properties(plugin_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(plugin_${name} PRIVATE ${definitions})
    target_link_libraries(plugin_${name} PRIVATE ${ARGN})
    target_link_options(plugin_${name} PRIVATE LINKER:--disable-new-dtags)
    add_dependencies(plugin_host plugin_${name})
endfunction()
region_plugin(papi WITH_PAPI papi_static)
region_plugin(sde WITH_SDE sde_static papi_shared)
region_plugin(both "WITH_PAPI;WITH_SDE" papi_static sde_static)

foreach(name calls endings gate ranks ratios report runs tables totals values)
    papillon_test(${name} SOURCES ${name}.c reports.c LIBRARIES cli_shell)
    target_compile_definitions(test_regions_${name} PRIVATE
                               ACTOR_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
    add_dependencies(test_regions_${name} actor papillon plugin_host victim workload)
endforeach()
