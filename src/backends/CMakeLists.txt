papillon_objects(backend_fixed LINKS shared static sim SOURCES fixed.c)
papillon_objects(backend_list LINKS shared static SOURCES list.c)
target_compile_definitions(backend_list PRIVATE
    PPL_BACKENDS=$<IF:$<STREQUAL:${PAPILLON_SYSTEM},cnk>,PPL_BGQ_BACKENDS,PPL_LINUX_BACKENDS>)
