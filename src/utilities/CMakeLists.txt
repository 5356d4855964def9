set(utilities avail clockres command_line component_avail cost decode error_codes event_chooser
              hardware_avail mem_info multiplex_cost native_avail version xml_event_info)

add_library(utility_objects OBJECT
    main.c operations.c samples.c utility.c
    about.c avail.c clockres.c command_line.c component_avail.c cost.c decode.c event_chooser.c
    hardware_avail.c mem_info.c multiplex_cost.c native_avail.c xml_event_info.c)
target_link_libraries(utility_objects PUBLIC cli_support)
cli_program(papi_utility utility_objects)

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(utility IN LISTS utilities)
    set(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/papi_${utility})
    file(CREATE_LINK papi_utility ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION bin)
endforeach()

# Apart, since it needs what the papillon command needs.
if(TARGET cli_report)
    add_library(writer_objects OBJECT hl_output_writer/derived.c hl_output_writer/detail.c
                                      hl_output_writer/main.c hl_output_writer/summary.c)
    target_link_libraries(writer_objects PUBLIC cli_report)
    cli_link(papi_hl_output_writer writer_objects papi_shared bin $ORIGIN/../lib)
    set(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/papi_hl_output_writer.py) # as upstream names it
    file(CREATE_LINK papi_hl_output_writer ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION bin)
endif()
