papillon_objects(sim_node_files LINKS sim SOURCES files.c part.c powercap.c sensors.c traffic.c)
target_include_directories(sim_node_files PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_sources(sim_hal INTERFACE $<TARGET_OBJECTS:sim_node_files>)
