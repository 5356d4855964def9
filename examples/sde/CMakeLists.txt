add_library(example_sde_library SHARED taskpool.c)
set_target_properties(example_sde_library PROPERTIES
                      OUTPUT_NAME taskpool LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example_sde_library PUBLIC sde_shared PRIVATE papillon_source)

add_executable(example_sde_reader reader.c)
set_target_properties(example_sde_reader PROPERTIES OUTPUT_NAME reader)
target_link_libraries(example_sde_reader PRIVATE papillon_source example_sde_library papi_shared)
