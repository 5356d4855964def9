# The library that producers of software-defined events link. It does not need libpapi.
add_library(sde_objects OBJECT
    counter.c counting_set.c group.c library.c log.c number.c papillon_tool.c pool.c
    quantiles.c reader.c reclaim.c recorder.c registered.c registry.c source.c stock_tool.c threads.c)
target_link_libraries(sde_objects PRIVATE papillon_source)

function(papillon_sde_library target type)
    add_library(${target} ${type} $<TARGET_OBJECTS:sde_objects>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME sde LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:include>)
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    install(TARGETS ${target} EXPORT papillon_targets
            LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
endfunction()

papillon_sde_library(sde_static STATIC)

if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_sde_library(sde_shared SHARED)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(sde_shared PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports})
    # now: no symbol is looked up in a signal handler.
    # nodelete: events, and the addresses that libpapi holds, outlive a dlclose.
    target_link_options(sde_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,now
                        LINKER:-z,nodelete LINKER:--as-needed)
endif()
