include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)

# The region calls read the list once in a process, so the target needs the library's insides.
papillon_fuzzer(SOURCES target.c LIBRARIES papi_static)
