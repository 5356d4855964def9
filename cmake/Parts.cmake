# How a folder joins the build.

# The build tree has the layout of an install, so programs find the libraries the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Adds each folder that matches one of the patterns and has a CMakeLists.txt, once.
function(papillon_add_parts)
    foreach(pattern IN LISTS ARGN)
        file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
        foreach(list IN LISTS lists)
            cmake_path(GET list PARENT_PATH folder)
            get_directory_property(added SUBDIRECTORIES)
            if(NOT folder IN_LIST added)
                add_subdirectory(${folder})
            endif()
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

# A target that links $<TARGET_FILE:archive> gets none of that library's flags and dependencies,
# and under Make it would not wait for it either. This makes all such targets in the folder wait.
function(papillon_wait_for_archives folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
        list(FILTER libraries INCLUDE REGEX "^\\$<TARGET_FILE:")
        list(TRANSFORM libraries REPLACE ".*:(.*)>" "\\1")
        if(libraries)
            add_dependencies(${target} ${libraries})
        endif()
    endforeach()
    get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(inner IN LISTS folders)
        papillon_wait_for_archives(${inner})
    endforeach()
endfunction()
