papillon_objects(core LAYER INTERNAL LINKS shared static sim SOURCES
    library.c
    signals/dispatch.c signals/overflow.c signals/profile.c signals/ticker.c
    sets/catalog.c sets/counting.c sets/fitting.c sets/lifetime.c sets/members.c sets/options.c
    sets/plan.c sets/planner.c sets/rotation.c sets/set.c sets/values.c
    events/component.c events/derived.c events/event_file.c events/fields.c events/names.c
    events/native.c events/preset_catalog.c events/suggest.c events/warning.c
    runtime/backlog.c runtime/lock.c runtime/machine.c runtime/state.c runtime/thread.c)
