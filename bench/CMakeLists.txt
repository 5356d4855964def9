# Each AREA.c is the program bench_AREA, linked with libpapi.so. An AREA.cmake beside it may add to
# ${target}. They are part of every build, so that they keep compiling, and run by ./dev bench.
add_library(bench_harness STATIC bench.c)
target_link_libraries(bench_harness PUBLIC papillon_source Threads::Threads)
set_target_properties(bench_harness PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(benchmarks)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/bench\\.c$")
if(NOT TARGET cli_ceilings)
    list(FILTER sources EXCLUDE REGEX "/ceilings\\.c$")
endif()
foreach(source IN LISTS sources)
    cmake_path(GET source STEM area)
    set(target bench_${area})
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE bench_harness papi_shared)
    include(${CMAKE_CURRENT_SOURCE_DIR}/${area}.cmake OPTIONAL)
    add_dependencies(benchmarks ${target})
endforeach()
