papillon_objects(binding_devices LAYER API LINKS shared static sim SOURCES devices.c)
