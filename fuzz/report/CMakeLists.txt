if(TARGET cli_report)
    include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
    papillon_fuzzer(SOURCES target.c ${PROJECT_SOURCE_DIR}/src/cli/support/json.c
                    LIBRARIES cli_report)
endif()
