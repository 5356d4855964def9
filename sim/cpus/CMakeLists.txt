papillon_objects(sim_cpus LINKS sim SOURCES
    counters.c cpu.c decode.c golden_cove_events.c gracemont_events.c intel_events.c names.c
    neoverse_v2_events.c rapl_events.c skylake_events.c zen4_events.c)
target_include_directories(sim_cpus PRIVATE ${PROJECT_SOURCE_DIR}/sim)
