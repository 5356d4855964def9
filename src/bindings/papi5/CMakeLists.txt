papillon_objects(binding_papi5 LAYER API LINKS shared static sim SOURCES counters.c)
