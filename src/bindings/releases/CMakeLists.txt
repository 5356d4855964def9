papillon_objects(binding_releases LAYER API LINKS shared static sim SOURCES
    calls.c entries.c layouts.c release.c ../../hal/posix/modules.c)

if(NOT TARGET papi_shared)
    return()
endif()

# Each older soname is an empty library that needs the libpapi beside it. A mere link would not do:
# ldconfig and LD_PRELOAD know a library only by the soname inside it.
add_library(papi_soname_code OBJECT soname.c)
foreach(version IN LISTS PAPI_OLDER_VERSIONS)
    set(target papi_soname_${version})
    set(name libpapi.so.${version})
    add_library(${target} MODULE $<TARGET_OBJECTS:papi_soname_code>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME papi SUFFIX .so.${version}
                          INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
    # DT_RPATH outranks LD_LIBRARY_PATH, which on a cluster often leads to another PAPI.
    target_link_options(${target} PRIVATE LINKER:-soname,${name} LINKER:--no-as-needed
                        LINKER:--disable-new-dtags)
    target_link_libraries(${target} PRIVATE papi_shared)
    add_custom_command(TARGET ${target} POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
                       $<TARGET_FILE:${target}> ${PROJECT_BINARY_DIR}/lib/papillon/sim/${name})
    install(TARGETS ${target} LIBRARY DESTINATION lib)
    install(TARGETS ${target} LIBRARY DESTINATION lib/papillon/sim)
    list(APPEND sonames ${target})
endforeach()
add_custom_target(papi_older_sonames DEPENDS ${sonames})
