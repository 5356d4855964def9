add_executable(matmul matmul.c)
target_link_libraries(matmul PRIVATE papillon_source papi_shared)
