papillon_objects(common LINKS shared static sim SOURCES error.c table.c trace.c)
