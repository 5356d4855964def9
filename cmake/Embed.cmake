# Writes NAME.inc, a C string of the text.
function(embed name text)
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "\"${bytes}\"\n" @ONLY)
endfunction()

# The same of a page, with the style and the script that all pages share.
function(embed_page name file)
    set(head_file ${PROJECT_SOURCE_DIR}/src/cli/results/page_head.html)
    file(READ ${head_file} head)
    file(READ ${file} page)
    string(REPLACE "[HEAD GOES HERE]\n" "${head}" page "${page}")
    embed(${name} "${page}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file} ${head_file})
endfunction()
