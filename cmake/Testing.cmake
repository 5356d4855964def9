enable_testing()

# Only what users run goes into bin/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "")

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(CMOCKA_INCLUDE_DIR)
    papillon_try(CMOCKA_LIBRARY NAME cmocka LINK ${CMOCKA_LIBRARY}
                 INCLUDES ${CMOCKA_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/tests
                 PROGRAM "#include <support/test.h>\nint main(void) { assert_float_equal(1, 1, 0); }")
endif()
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    papillon_leave_out("the tests" "cmocka (libcmocka-dev)")
    return()
endif()
add_library(cmocka INTERFACE)
target_include_directories(cmocka SYSTEM INTERFACE ${CMOCKA_INCLUDE_DIR})
target_include_directories(cmocka INTERFACE ${PROJECT_SOURCE_DIR}/tests)
# cmocka 2 deprecates assertions for which cmocka 1 has no others.
target_compile_options(cmocka INTERFACE -Wno-deprecated-declarations)
target_link_libraries(cmocka INTERFACE ${CMOCKA_LIBRARY} Threads::Threads m)

# papillon_test(NAME SOURCES file... [LIBRARIES target...] [ENVIRONMENT name=value...]
#               [STARTS_PROGRAMS])
#
# A cmocka program with the kit of tests/support, which ctest knows as FOLDER/NAME and the build as test_FOLDER_NAME. One that
# cannot run on this machine prints why and exits with 77, which ctest reports as skipped.
# STARTS_PROGRAMS, which the library cli_shell implies, says that it runs programs of this build.
function(papillon_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STARTS_PROGRAMS" "" "SOURCES;LIBRARIES;ENVIRONMENT")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(target test_${folder}_${name})
    add_executable(${target} ${arg_SOURCES})
    # Optimising the tests would only slow the build.
    target_compile_options(${target} PRIVATE -O0 -Wall)
    target_link_libraries(${target} PRIVATE test_kit ${arg_LIBRARIES})
    if(cli_shell IN_LIST arg_LIBRARIES)
        set(arg_STARTS_PROGRAMS TRUE)
    endif()
    if(CMAKE_CROSSCOMPILING AND arg_STARTS_PROGRAMS)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
        papillon_skipped_test(${name} "under qemu-user, a program cannot start another of its kind")
        return()
    elseif(CMAKE_CROSSCOMPILING)
        list(APPEND arg_ENVIRONMENT PAPILLON_TEST_EMULATED=1)
    endif()
    add_test(NAME ${folder}/${name} COMMAND ${target})
    set_tests_properties(${folder}/${name} PROPERTIES
                         SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "${arg_ENVIRONMENT}")
    # The slow kinds start first, so that no core is idle at the end of a first run.
    if("${folder}/${name}" MATCHES "traced")
        set_tests_properties(${folder}/${name} PROPERTIES COST 20)
    elseif(arg_STARTS_PROGRAMS)
        set_tests_properties(${folder}/${name} PROPERTIES COST 10)
    endif()
endfunction()

# papillon_skipped_test(NAME REASON)
#
# Stands for a test that this build cannot have, so that ctest reports it as skipped.
function(papillon_skipped_test name reason)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    add_test(NAME ${folder}/${name} COMMAND sh -c "echo \"SKIPPED: $0\"; exit 77" ${reason})
    set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
