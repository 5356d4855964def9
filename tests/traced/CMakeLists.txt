if(NOT TARGET trace_tool OR NOT TARGET papillon)
    papillon_skipped_test(all "this build has no Valgrind tool")
    return()
endif()

add_library(traced_kernels OBJECT kernels.c)

add_executable(traced_plain plain.c)
set_target_properties(traced_plain PROPERTIES OUTPUT_NAME plain)
target_link_libraries(traced_plain PRIVATE traced_kernels Threads::Threads)
# A coverage build would merge its counts at exit, which differs from run to run.
target_compile_options(traced_kernels PUBLIC -fno-profile-arcs -fno-test-coverage)

foreach(name marked team counts machines nodes)
    add_executable(traced_${name} ${name}.c)
    set_target_properties(traced_${name} PROPERTIES OUTPUT_NAME ${name})
    target_compile_options(traced_${name} PRIVATE -O0 -Wall)
    target_link_libraries(traced_${name} PRIVATE traced_kernels test_kit papi_shared)
    target_link_options(traced_${name} PRIVATE LINKER:--disable-new-dtags LINKER:-z,lazy)
    add_dependencies(traced_${name} papillon)
endforeach()

function(traced_test name machine program)
    add_test(NAME traced/${name} COMMAND papillon --sim ${machine} --source traced run --quiet --
             $<TARGET_FILE:${program}>)
    set_tests_properties(traced/${name} PROPERTIES TIMEOUT 300)
endfunction()

traced_test(counts linux traced_counts)
foreach(machine linux power9 bgq)
    traced_test(${machine} ${machine} traced_machines)
endforeach()
foreach(node skylake-sp sapphire-rapids alder-lake zen4 grace)
    traced_test(nodes_${node} ${node} traced_nodes)
endforeach()

papillon_test(commands SOURCES commands.c LIBRARIES cli_shell)
add_dependencies(test_traced_commands papillon traced_plain traced_marked)

papillon_test(planning SOURCES planning.c LIBRARIES cli_shell)
add_dependencies(test_traced_planning papillon traced_plain)

foreach(name awkward large too_large)
    add_executable(traced_${name} awkward.c)
    set_target_properties(traced_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(traced_${name} PRIVATE traced_kernels Threads::Threads)
endforeach()
target_compile_definitions(traced_large PRIVATE STATIC_MB=1600)
target_compile_definitions(traced_too_large PRIVATE STATIC_MB=2000)

add_executable(traced_linked_in marked.c)
set_target_properties(traced_linked_in PROPERTIES OUTPUT_NAME linked_in)
target_link_libraries(traced_linked_in PRIVATE traced_kernels papi_static)

target_link_libraries(traced_team PRIVATE Threads::Threads)
papillon_test(clocks SOURCES clocks.c LIBRARIES cli_shell)
add_dependencies(test_traced_clocks traced_team)

papillon_test(troubles SOURCES troubles.c LIBRARIES cli_shell)
add_dependencies(test_traced_troubles papillon traced_plain traced_marked traced_awkward traced_large
                 traced_too_large traced_linked_in)

if(NOT TARGET cli_symbols)
    papillon_skipped_test(profiles "this build has no libdw")
    return()
endif()

add_executable(traced_known known.c)
set_target_properties(traced_known PROPERTIES OUTPUT_NAME known)
target_link_libraries(traced_known PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_library(traced_first MODULE plugin.c)
target_compile_definitions(traced_first PRIVATE NAME=first COUNT=100)
add_library(traced_second MODULE plugin.c)
target_compile_definitions(traced_second PRIVATE NAME=second COUNT=200)
foreach(target traced_known traced_first traced_second)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(${target} PRIVATE -O2 -g -fomit-frame-pointer -fno-profile-arcs
                           -fno-test-coverage)
endforeach()

papillon_test(profiles SOURCES profiles.c LIBRARIES cli_shell)
target_compile_definitions(test_traced_profiles PRIVATE
                           KNOWN_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/known.c")
add_dependencies(test_traced_profiles papillon traced_known traced_first traced_second traced_plain
                 traced_marked)
