if(TARGET cli_roofline)
    include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
    papillon_fuzzer(SOURCES target.c LIBRARIES cli_roofline)
endif()
