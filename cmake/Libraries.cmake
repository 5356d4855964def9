# The three links of libpapi. Each part adds its objects with papillon_objects().

set(PAPI_ABI_VERSION 7.2)
set(PAPI_OLDER_VERSIONS 5 5.7 6.0 7.0 7.1) # of the sonames that src/bindings/releases serves

function(papillon_library target type)
    add_library(${target} ${type})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME papi LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:include>)
    target_link_libraries(${target} PRIVATE Threads::Threads)
endfunction()

function(papillon_shared_library target folder)
    papillon_library(${target} SHARED)
    set(exports ${PROJECT_SOURCE_DIR}/src/api/exports.map)
    set_target_properties(${target} PROPERTIES
        SOVERSION ${PAPI_ABI_VERSION} LINK_DEPENDS ${exports}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    # now: no symbol is looked up between a start and a stop, or in a signal handler.
    # nodelete: thread-exit and fork handlers outlive a dlclose.
    # sort-section: page faults are most of what start-up costs.
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic
                        LINKER:-z,now LINKER:-z,nodelete LINKER:--as-needed
                        LINKER:--sort-section=alignment)
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS} rt)
    install(TARGETS ${target} EXPORT papillon_targets LIBRARY DESTINATION ${folder})
endfunction()

papillon_library(papi_static STATIC)
install(TARGETS papi_static EXPORT papillon_targets ARCHIVE DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)

if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_shared_library(papi_shared lib)
    papillon_shared_library(papi_sim lib/papillon/sim)
endif()
