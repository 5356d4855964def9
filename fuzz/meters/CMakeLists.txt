include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)

papillon_fuzzer(SOURCES target.c LIBRARIES papi_sim)
