add_executable(heat heat.c)
target_link_libraries(heat PRIVATE papillon_source)
target_compile_options(heat PRIVATE -g -ftree-vectorize)
