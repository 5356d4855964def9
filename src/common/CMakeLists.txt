papillon_objects(common LINKS shared static sim SOURCES error.c event_list.c formula.c quality.c table.c trace.c)
