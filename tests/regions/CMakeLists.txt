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

string(COMPARE NOTEQUAL "${PAPILLON_SANITIZE}" "" is_sanitized)
function(region_test name source)
    papillon_test(${name} SOURCES ${source} reports.c LIBRARIES cli_shell)
    target_compile_definitions(test_regions_${name} PRIVATE
                               ACTOR_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                               IS_SANITIZED=${is_sanitized})
    add_dependencies(test_regions_${name} actor papillon plugin_host victim workload)
endfunction()

foreach(name calls endings gate output_writer ranks ratios report runs tables threads totals values)
    region_test(${name} ${name}.c)
endforeach()
add_dependencies(test_regions_output_writer papi_hl_output_writer)

# LLVM's runtime also serves the code that GCC makes.
function(openmp_test runtime library)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${library}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU OR PAPILLON_SANITIZE OR NOT IS_ABSOLUTE ${path})
        papillon_skipped_test(openmp_${runtime} "it needs GCC without a sanitizer, and ${library}")
        return()
    endif()
    add_executable(loops_${runtime} loops.c)
    target_compile_options(loops_${runtime} PRIVATE -fopenmp)
    target_link_libraries(loops_${runtime} PRIVATE papi_shared ${path})
    target_link_options(loops_${runtime} PRIVATE LINKER:--disable-new-dtags)
    region_test(openmp_${runtime} openmp.c)
    target_compile_definitions(test_regions_openmp_${runtime} PRIVATE LOOPS="loops_${runtime}"
                               HAS_TRACED_SOURCE=$<TARGET_EXISTS:trace_tool>)
    add_dependencies(test_regions_openmp_${runtime} loops_${runtime})
endfunction()
openmp_test(gnu libgomp.so)
openmp_test(llvm libomp.so.5)
