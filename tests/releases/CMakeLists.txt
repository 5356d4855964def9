add_library(releases_tool MODULE tool.c)
target_link_libraries(releases_tool PRIVATE papi_sim)
set_target_properties(releases_tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

add_library(releases_foreign OBJECT foreign.c)
add_library(releases_checks OBJECT layouts.c ../bindings/workload.c)
target_compile_options(releases_checks PRIVATE -O0 -Wall)
target_compile_definitions(releases_checks PRIVATE TOOL="$<TARGET_FILE:releases_tool>")
target_link_libraries(releases_checks PRIVATE test_kit)

# Each program is linked with another PAPI, and knows nothing of this build.
foreach(version IN LISTS PAPI_OLDER_VERSIONS)
    add_library(foreign_papi_${version} SHARED $<TARGET_OBJECTS:releases_foreign>)
    set_target_properties(foreign_papi_${version} PROPERTIES OUTPUT_NAME papi SUFFIX .so.${version}
                          LIBRARY_OUTPUT_DIRECTORY foreign)
    papillon_test(papi_${version} SOURCES $<TARGET_OBJECTS:releases_checks>
                  LIBRARIES foreign_papi_${version} ${CMAKE_DL_LIBS}
                  ENVIRONMENT RELEASE=${version} LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib/papillon/sim)
    set_target_properties(test_releases_papi_${version} PROPERTIES LINKER_LANGUAGE C)
    # LD_LIBRARY_PATH outranks DT_RUNPATH.
    target_link_options(test_releases_papi_${version} PRIVATE LINKER:--enable-new-dtags)
    add_dependencies(test_releases_papi_${version} releases_tool papi_older_sonames)
endforeach()

if(NOT TARGET papillon)
    return()
endif()
add_library(releases_program OBJECT program.c)
foreach(name homeless rooted)
    add_executable(${name} $<TARGET_OBJECTS:releases_program>)
    target_link_libraries(${name} PRIVATE foreign_papi_6.0)
endforeach()
set_target_properties(homeless PROPERTIES SKIP_BUILD_RPATH ON)
target_link_options(rooted PRIVATE LINKER:--disable-new-dtags)
papillon_test(commands SOURCES commands.c LIBRARIES cli_shell)
add_dependencies(test_releases_commands papillon papi_utility homeless rooted)
target_compile_definitions(test_releases_commands PRIVATE CAN_TRACE=$<TARGET_EXISTS:sim_traced>)
