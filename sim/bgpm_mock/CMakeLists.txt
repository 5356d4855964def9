# What a compute node's build finds in IBM's driver folder.
add_library(bgpm_headers INTERFACE)
target_include_directories(bgpm_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
install(DIRECTORY include/ DESTINATION include/papillon/bgpm_mock)

papillon_objects(sim_bgpm_mock LINKS sim
                 SOURCES allocation.c attributes.c blocks.c catalog.c counter.c errors.c kernel.c
                         kernel_unit.c meters.c multiplex.c network.c overflow.c power.c punit.c
                         session.c sets.c shared_unit.c)
target_include_directories(sim_bgpm_mock PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_link_libraries(sim_bgpm_mock PRIVATE bgpm_headers)
