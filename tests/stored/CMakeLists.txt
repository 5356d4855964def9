if(NOT TARGET papillon)
    return()
endif()

papillon_test(files SOURCES corrections.c files.c likeness.c ../regions/reports.c
              LIBRARIES cli_shell)
target_compile_definitions(test_stored_files PRIVATE STORED="${CMAKE_CURRENT_SOURCE_DIR}/format-1"
                           ACTOR_FOLDER="${PROJECT_BINARY_DIR}/tests/regions")
add_dependencies(test_stored_files actor papillon)
