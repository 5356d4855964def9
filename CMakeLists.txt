cmake_minimum_required(VERSION 3.21)
project(Papillon VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "An independent implementation of the PAPI performance-counter interface")

option(PAPILLON_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(PAPILLON_WERROR "Fail on a warning, and on an optional part that does not build" OFF)
set(PAPILLON_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
set(PAPILLON_BGPM_ROOT "" CACHE PATH "IBM's driver folder; builds for a Blue Gene/Q compute node")

if(PAPILLON_BGPM_ROOT)
    set(PAPILLON_SYSTEM cnk)
else()
    set(PAPILLON_SYSTEM linux)
endif()

include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)
include(cmake/Optional.cmake)
include(cmake/Parts.cmake)
include(cmake/Libraries.cmake)

# What every start-up runs is linked together, so that it touches few pages.
papillon_add_parts(src/common src/hal/${PAPILLON_SYSTEM} src/backends src/backends/perf src/core
                   src/api src/bindings/releases)
papillon_add_parts(src/backends/* src/regions src/libsde src/bindings/*)
if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_add_parts(sim sim/valgrind_tool sim/*)
endif()
papillon_add_parts(src/cli src/utilities validate packaging)

if(PAPILLON_TESTS AND PAPILLON_SYSTEM STREQUAL linux)
    include(cmake/Testing.cmake)
    papillon_add_parts(examples/* bench)
    if(TARGET cmocka)
        papillon_add_parts(tests/* fuzz/*)
    endif()
endif()

papillon_wait_for_archives(${PROJECT_SOURCE_DIR})
