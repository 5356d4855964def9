if(NOT TARGET papillon)
    return()
endif()

# The libraries without the strict warnings that come with them.
set(libraries $<TARGET_FILE:cli_profile> $<TARGET_FILE:cli_results> $<TARGET_FILE:cli_support>)
foreach(name callgrind folded page report source)
    papillon_test(${name} SOURCES ${name}.c made.c LIBRARIES ${libraries} cli_shell m)
    add_dependencies(test_pictures_${name} papillon)
    target_include_directories(test_pictures_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                               ${PROJECT_SOURCE_DIR}/include)
endforeach()
