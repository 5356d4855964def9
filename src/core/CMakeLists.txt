papillon_objects(core LAYER INTERNAL LINKS shared static sim SOURCES
    catalog.c component.c counting.c derived.c dispatch.c event_file.c fields.c hooks.c layout.c
    library.c lock.c machine.c members.c names.c native.c options.c overflow.c plan.c
    preset_catalog.c profile.c rate.c rotation.c set.c suggest.c thread.c ticker.c values.c
    warning.c)
