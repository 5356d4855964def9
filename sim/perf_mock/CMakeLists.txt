papillon_objects(sim_perf_mock LINKS sim SOURCES
    control.c count.c driver.c encoding.c generic.c kernel.c natives.c node_pmus.c
    open.c page.c pmu_files.c pmu_tables.c
    pmus.c ring.c schedule.c)
target_include_directories(sim_perf_mock PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_sources(sim_hal INTERFACE $<TARGET_OBJECTS:sim_perf_mock> $<TARGET_OBJECTS:sim_cpus>)
