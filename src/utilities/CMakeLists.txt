set(utilities avail clockres command_line component_avail cost decode error_codes event_chooser
              mem_info native_avail version xml_event_info)

add_library(utility_objects OBJECT
    main.c samples.c utility.c
    about.c avail.c clockres.c command_line.c component_avail.c cost.c decode.c event_chooser.c
    mem_info.c native_avail.c xml_event_info.c)
target_link_libraries(utility_objects PUBLIC cli_support)
cli_program(papi_utility utility_objects)

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(utility IN LISTS utilities)
    set(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/papi_${utility})
    file(CREATE_LINK papi_utility ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION bin)
endforeach()
