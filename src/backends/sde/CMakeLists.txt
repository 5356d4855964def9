papillon_objects(sde_backend LAYER SUBSTRATE LINKS shared static sim
                 SOURCES events.c group.c overflow.c)
