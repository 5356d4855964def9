# The generator needs nothing of the simulated machine, so programs can link it alone.
papillon_objects(occ_blockgen LINKS sim SOURCES blockgen.c firmware.c sensor_list.c writer.c)
target_include_directories(occ_blockgen PUBLIC ${PROJECT_SOURCE_DIR}/sim ${PROJECT_SOURCE_DIR}/src)

papillon_objects(occ_mock LINKS sim SOURCES controls.c part.c)
target_include_directories(occ_mock PRIVATE ${PROJECT_SOURCE_DIR}/sim)

add_executable(papillon-occ-blockgen main.c)
target_link_libraries(papillon-occ-blockgen PRIVATE occ_blockgen papillon_source)
install(TARGETS papillon-occ-blockgen RUNTIME DESTINATION bin)
