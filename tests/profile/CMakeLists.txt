if(NOT TARGET papillon)
    return()
endif()

papillon_test(saved SOURCES saved.c LIBRARIES cli_shell)
target_compile_definitions(test_profile_saved PRIVATE
                           STORED="${PROJECT_SOURCE_DIR}/tests/stored/format-1/profile")
add_dependencies(test_profile_saved papillon)
