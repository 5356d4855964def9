# What papillon shares with the papi_* utilities, which do without jansson.
add_library(cli_support STATIC
    support/base.c support/child.c support/events.c support/json.c support/machine.c
    support/memory.c support/options.c support/output.c support/program.c
    support/sde_library.c support/table.c
    support/terminal.c support/text.c support/tracing.c support/witness.c support/units.c
    ../common/event_list.c)
set_target_properties(cli_support PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
list(JOIN PAPI_OLDER_VERSIONS "\",\"" older_versions)
target_compile_definitions(cli_support PRIVATE PAPI_SONAME="libpapi.so.${PAPI_ABI_VERSION}"
                           PAPI_OLDER_VERSIONS="${older_versions}")
target_link_libraries(cli_support PUBLIC papillon_source m ${CMAKE_DL_LIBS}
                      $<IF:$<TARGET_EXISTS:sde_shared>,sde_shared,sde_static>)

function(cli_link target objects library folder search_path)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE ${objects} ${library})
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        INSTALL_RPATH "${search_path}" BUILD_WITH_INSTALL_RPATH ON)
    # Linkers differ in their default. A DT_RUNPATH lets LD_LIBRARY_PATH choose the library.
    target_link_options(${target} PRIVATE LINKER:--enable-new-dtags)
    install(TARGETS ${target} RUNTIME DESTINATION ${folder})
endfunction()

# cli_program(NAME OBJECTS)
#
# Links the objects twice: as bin/NAME, and with the simulated library as libexec/NAME-sim, which
# bin/NAME runs in its place for a simulated machine. That leaves the loader's variables alone, and
# with them the commands that are counted.
function(cli_program name objects)
    if(PAPILLON_SYSTEM STREQUAL cnk)
        target_link_libraries(cli_support PUBLIC papi_static)
        cli_link(${name} ${objects} papi_static bin "")
        return()
    endif()
    cli_link(${name} ${objects} papi_shared bin $ORIGIN/../lib)
    cli_link(${name}-sim ${objects} papi_sim libexec
             "$ORIGIN/../lib/papillon/sim;$ORIGIN/../lib")
    add_dependencies(${name} ${name}-sim)
    # DT_RPATH outranks LD_LIBRARY_PATH, which on a cluster often leads to another PAPI.
    target_link_options(${name}-sim PRIVATE LINKER:--disable-new-dtags)
endfunction()

# A compute node cannot start a command to count.
if(PAPILLON_SYSTEM STREQUAL cnk)
    return()
endif()

find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(JANSSON_INCLUDE_DIR)
    papillon_try(JANSSON_LIBRARY NAME jansson INCLUDES ${JANSSON_INCLUDE_DIR} LINK ${JANSSON_LIBRARY}
                 PROGRAM "#include <jansson.h>\nint main(void) { return !json_sprintf(\"a\"); }")
endif()
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
    papillon_leave_out("the papillon command" "jansson 2.11 or later (libjansson-dev)")
    return()
endif()

# Its headers are enough: the command loads libdw when it takes a profile.
find_path(LIBDW_INCLUDE_DIR elfutils/libdwelf.h)
papillon_try(LIBDW_INCLUDE_DIR NAME elfutils SOURCES symbols/libdw.c INCLUDES ${LIBDW_INCLUDE_DIR})
if(NOT LIBDW_INCLUDE_DIR)
    papillon_leave_out("the taking of profiles" "elfutils 0.175 or later (libdw-dev)")
endif()

# Subfolders add their commands with target_sources(cli_commands PRIVATE ...).
add_library(cli_commands OBJECT
    main.c support/input.c support/manifest.c events/explain.c events/formula.c events/list.c
    stat/audit.c stat/command.c stat/counters.c stat/events.c stat/orphans.c stat/packing.c
    stat/pass_values.c stat/passes.c stat/peak.c stat/ranks.c stat/runs.c stat/selection.c
    stat/meters.c stat/observers.c stat/request.c stat/tally.c stat/target.c stat/watch.c)
target_link_libraries(cli_commands PUBLIC cli_results)
papillon_add_parts(src/cli/*)

add_library(cli_preloaded MODULE support/preloaded.c)
set_target_properties(cli_preloaded PROPERTIES OUTPUT_NAME papillon-run SKIP_BUILD_RPATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/papillon)
target_link_options(cli_preloaded PRIVATE LINKER:-soname,libpapi.so LINKER:--no-as-needed)
target_link_libraries(cli_preloaded PRIVATE papillon_source papi_shared)
install(TARGETS cli_preloaded LIBRARY DESTINATION lib/papillon)

cli_program(papillon cli_commands)
add_dependencies(papillon cli_preloaded papi_older_sonames)
target_link_options(papillon PRIVATE LINKER:--disable-new-dtags)
install(FILES papillon.1 DESTINATION share/man/man1)
install(FILES papillon.bash DESTINATION share/bash-completion/completions RENAME papillon)
