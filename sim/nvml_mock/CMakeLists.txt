papillon_objects(sim_nvml_mock LINKS sim SOURCES gpus.c library.c)
target_include_directories(sim_nvml_mock PRIVATE ${PROJECT_SOURCE_DIR}/sim)
