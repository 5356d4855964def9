set(traceable leniency library events sets options overflow profile multiplex threads processes rates scopes
    encodings fitting)
foreach(name IN LISTS traceable ITEMS event_files exhaustion printing)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES papi_sim)
endforeach()
papillon_test(kernel SOURCES kernel.c LIBRARIES papi_shared)

# Its own list of components takes the place of the archive's.
papillon_test(many_components SOURCES many_components.c LIBRARIES papi_static)
target_include_directories(test_api_many_components PRIVATE ${PROJECT_SOURCE_DIR}/src)

# A traced call takes a path of its own, which must give the same answers.
foreach(name IN LISTS traceable)
    add_test(NAME api/${name}_with_tracing COMMAND test_api_${name})
    set_tests_properties(api/${name}_with_tracing PROPERTIES TIMEOUT 300 ENVIRONMENT PAPI_DEBUG=ALL)
endforeach()
