papillon_objects(sim_machine LINKS sim SOURCES
    activity.c alarm.c caches.c clock.c descriptors.c engine.c fallible.c faults.c file_faults.c
    files.c hardware.c host.c node.c power.c scripted.c signals.c tasks.c timed.c timers.c totals.c
    usage.c)
# Apart, because it needs the real thread, which tests of the HAL alone do not link.
papillon_objects(sim_background LINKS sim SOURCES background.c)
target_include_directories(sim_background PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(sim_machine PRIVATE ${PROJECT_SOURCE_DIR}/sim)

# The parts of the Linux HAL that the simulator passes calls on to; see wrap.h.
set(host_parts memory environment files clock task signals timer symbols lines usage process)
list(TRANSFORM host_parts REPLACE ".+" "$<TARGET_OBJECTS:hal_linux_\\0>")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrap.h)
file(STRINGS wrap.h wrapped REGEX "^PPL_SIM_WRAP")
string(REGEX MATCHALL "ppl_hal_[a-z_]+" wrapped "${wrapped}")
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_sources(papi_sim PRIVATE ${host_parts})
target_link_options(papi_sim PRIVATE ${wrapped})

# Link a test to this to call the simulated HAL directly.
add_library(sim_hal INTERFACE)
target_sources(sim_hal INTERFACE ${host_parts} $<TARGET_OBJECTS:sim_machine>)
target_link_options(sim_hal INTERFACE ${wrapped})
target_link_libraries(sim_hal INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(sim_hal INTERFACE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/sim)
