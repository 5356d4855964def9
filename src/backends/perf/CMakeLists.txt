papillon_objects(backend_perf LAYER SUBSTRATE LINKS shared static sim SOURCES
    backend.c counting.c generic.c group.c listing.c names.c overflow.c plan.c
    built_in.c built_in_amd.c built_in_arm.c built_in_intel.c built_in_power.c models.c
    preset_rows.c presets.c presets_amd.c presets_arm.c presets_hybrid.c presets_intel.c
    presets_power.c presets_sim.c
    qualifiers.c request.c ring.c sharing.c sums.c)
target_sources(backend_perf PRIVATE
    arm_common.c codes.c cores.c measure.c pmus.c sockets.c sysfs.c terms.c tracepoints.c)
