# How a folder joins the build.

# The build tree has the layout of an install, so programs find the libraries the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Adds each folder that matches one of the patterns and has a CMakeLists.txt.
function(papillon_add_parts)
    foreach(pattern IN LISTS ARGN)
        file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
        foreach(list IN LISTS lists)
            cmake_path(GET list PARENT_PATH folder)
            add_subdirectory(${folder})
        endforeach()
    endforeach()
endfunction()

# papillon_objects(NAME LAYER layer LINKS link... SOURCES file...)
#
# Compiles the sources once and puts the objects into each library that LINKS names: shared
# (libpapi.so), static (libpapi.a) and sim (the simulated libpapi.so). LAYER is the PAPI_DEBUG
# category of their trace lines: API, INTERNAL, SUBSTRATE or HIGHLEVEL.
function(papillon_objects name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LAYER" "LINKS;SOURCES")
    add_library(${name} OBJECT ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE papillon_source)
    if(arg_LAYER)
        target_compile_definitions(${name} PRIVATE PPL_LAYER=PPL_TRACE_${arg_LAYER})
    endif()
    foreach(link IN LISTS arg_LINKS)
        if(TARGET papi_${link})
            target_sources(papi_${link} PRIVATE $<TARGET_OBJECTS:${name}>)
        endif()
    endforeach()
endfunction()

# Says which optional part this build lacks, and what would bring it in.
function(papillon_leave_out part need)
    message(STATUS "Papillon: leaving out ${part}, which needs ${need}")
endfunction()
