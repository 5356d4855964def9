papillon_objects(sde_backend LAYER SUBSTRATE LINKS shared static sim SOURCES overflow.c sde.c)
