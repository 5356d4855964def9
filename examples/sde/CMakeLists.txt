add_library(example_sde_library SHARED taskpool.c)
set_target_properties(example_sde_library PROPERTIES
                      OUTPUT_NAME taskpool LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example_sde_library PRIVATE papillon_source sde_shared)
