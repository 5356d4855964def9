if(TARGET cli_report)
    include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
    papillon_fuzzer(SOURCES target.c LIBRARIES cli_report)
endif()
