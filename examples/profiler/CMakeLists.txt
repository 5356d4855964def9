add_library(hotspots MODULE hotspots.c symbols.c)
set_target_properties(hotspots PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hotspots PRIVATE papi_shared ${CMAKE_DL_LIBS})

add_executable(busy busy.c)
