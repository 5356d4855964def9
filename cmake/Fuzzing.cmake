include_guard(GLOBAL)

option(PAPILLON_FUZZ "Link the fuzz targets with libFuzzer, as ./dev fuzz does; needs clang" OFF)

# papillon_fuzzer(SOURCES file... [LIBRARIES target...])
#
# For fuzz/NAME: the program fuzz_NAME, whose sources define LLVMFuzzerTestOneInput(), and the test
# fuzz/NAME, which runs it on each file in fuzz/NAME/corpus. ./dev fuzz instruments the whole tree,
# so the code under test can come from LIBRARIES, object libraries included. It also passes the
# lines of fuzz/NAME/options, if there is such a file, to libFuzzer.
function(papillon_fuzzer)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;LIBRARIES")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    add_executable(fuzz_${name} ${arg_SOURCES})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
    target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES} papillon_source Threads::Threads)
    if(PAPILLON_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/fuzz/replay.c)
    endif()

    file(GLOB corpus CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/corpus/*)
    if(NOT corpus)
        message(FATAL_ERROR "fuzz/${name}/corpus is empty; add at least one input")
    endif()
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${corpus})
endfunction()
