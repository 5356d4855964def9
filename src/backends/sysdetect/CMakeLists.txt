papillon_objects(backend_sysdetect LAYER SUBSTRATE LINKS shared static sim
                 SOURCES sysdetect.c numa.c)
