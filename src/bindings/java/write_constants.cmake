# Writes PAPIConstants.java into the folder OUTPUT.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/../constants.cmake)
read_constants(names values)

set(text "package papillon;\n\n/** The constants of papi.h, generated from it. */\n")
string(APPEND text "public interface PAPIConstants {\n")
foreach(name value IN ZIP_LISTS names values)
    string(APPEND text "    int ${name} = ${value};\n")
endforeach()
file(WRITE ${OUTPUT}/PAPIConstants.java "${text}}\n")
