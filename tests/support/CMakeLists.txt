# An archive, so that a test gets only the parts that it uses, and brings its own libpapi for them.
add_library(test_kit STATIC machine.c scripted.c sets.c shell.c tasks.c test.c workers.c)
target_include_directories(test_kit PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_options(test_kit PRIVATE -O0 -Wall)
target_compile_definitions(test_kit PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                           SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_kit PUBLIC cmocka)

# For tests of the command, which reads and writes JSON.
if(TARGET papillon)
    add_library(cli_shell OBJECT printed.c)
    target_include_directories(cli_shell SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
    target_link_libraries(cli_shell PUBLIC cmocka ${JANSSON_LIBRARY})
endif()
