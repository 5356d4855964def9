papillon_objects(api LAYER API LINKS shared static sim SOURCES
    components.c counting.c errors.c events.c get_option.c library.c machine.c overflow.c rates.c
    set_option.c sets.c threads.c timers.c)
