# The parts that a build can do without.

# Says which optional part this build lacks, and what would bring it in.
function(papillon_leave_out part need)
    message(STATUS "Papillon: leaving out ${part}, which needs ${need}")
endfunction()

# papillon_try(VARIABLE NAME name {SOURCES file... | PROGRAM text} [INCLUDES folder...]
#              [OPTIONS option...] [LINK option-or-library...])
#
# What was found may be too old, too new or incomplete. If VARIABLE is true, this compiles the code,
# links it if LINK is given, and on a failure clears VARIABLE and keeps the log. A build with
# PAPILLON_WERROR tries nothing, so that a fault of our own fails it instead of hiding a part.
function(papillon_try variable)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;PROGRAM" "SOURCES;INCLUDES;OPTIONS;LINK")
    string(SHA1 trial "${ARGN}")
    if(NOT ${variable} OR PAPILLON_WERROR OR trial STREQUAL "${PAPILLON_TRIED_${arg_NAME}}")
        return()
    endif()
    set(folder ${PROJECT_BINARY_DIR}/trials)
    list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    if(arg_PROGRAM)
        set(arg_SOURCES ${folder}/${arg_NAME}.c)
        file(WRITE ${arg_SOURCES} "${arg_PROGRAM}\n")
    endif()
    if(NOT arg_LINK)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    endif()
    list(PREPEND arg_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    try_compile(PAPILLON_BUILDS ${folder} SOURCES ${arg_SOURCES} OUTPUT_VARIABLE log
        CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${arg_INCLUDES}" LINK_LIBRARIES ${arg_LINK}
        COMPILE_DEFINITIONS -D_GNU_SOURCE -DPPL_VERSION="${PROJECT_VERSION}"
                            -Werror=implicit-function-declaration ${arg_OPTIONS})
    if(PAPILLON_BUILDS)
        set(PAPILLON_TRIED_${arg_NAME} ${trial} CACHE INTERNAL "")
    else()
        file(WRITE ${folder}/${arg_NAME}.log "${log}")
        message(STATUS "Papillon: cannot build with this ${arg_NAME}; see ${folder}/${arg_NAME}.log")
        set(${variable} "" PARENT_SCOPE)
    endif()
endfunction()
