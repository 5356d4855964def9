if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_objects(linux_backend_list LINKS shared static SOURCES linux_list.c)
endif()
