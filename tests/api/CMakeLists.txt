foreach(name library events event_files sets options overflow profile multiplex threads processes
             rates exhaustion)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES papi_sim)
endforeach()
papillon_test(kernel SOURCES kernel.c LIBRARIES papi_shared)
