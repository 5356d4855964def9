if(NOT TARGET papillon)
    return()
endif()

papillon_test(saved SOURCES saved.c LIBRARIES cli_shell)
target_compile_definitions(test_profile_saved PRIVATE
                           STORED="${PROJECT_SOURCE_DIR}/tests/stored/format-1/profile")
add_dependencies(test_profile_saved papillon)

if(TARGET cli_symbols)
    papillon_test(command SOURCES command.c LIBRARIES cli_shell)
    add_dependencies(test_profile_command papillon)
else()
    papillon_skipped_test(command "this build has no libdw")
endif()
