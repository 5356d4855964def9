papillon_objects(backend_perf LAYER SUBSTRATE LINKS shared static sim SOURCES
    backend.c topdown.c uncore.c
    names/codes.c names/generic.c names/listing.c names/measure.c names/names.c names/pmus.c
    names/qualifiers.c names/sockets.c names/sysfs.c names/terms.c names/tracepoints.c
    cpus/arm_common.c cpus/built_in.c cpus/built_in_amd.c cpus/built_in_arm.c cpus/built_in_intel.c
    cpus/built_in_power.c cpus/cores.c cpus/models.c cpus/preset_rows.c cpus/presets.c
    cpus/presets_amd.c cpus/presets_arm.c cpus/presets_hybrid.c cpus/presets_intel.c
    cpus/presets_power.c cpus/presets_sim.c
    counting/counting.c counting/group.c counting/overflow.c counting/plan.c counting/request.c
    counting/ring.c counting/sharing.c counting/sums.c)
