if(TARGET cli_profile)
    include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
    papillon_fuzzer(SOURCES target.c LIBRARIES cli_profile)
endif()
