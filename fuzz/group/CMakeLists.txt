if(TARGET cli_groups)
    include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
    papillon_fuzzer(SOURCES target.c LIBRARIES cli_groups)
endif()
