add_library(memlens_document STATIC document.c lines.c numbers.c print_html.c print_plain.c)
memlens_layer(memlens_document)
target_link_libraries(memlens_document PUBLIC memlens_support m)
memlens_embed(memlens_document document_style_sheet ${CMAKE_CURRENT_SOURCE_DIR}/style.css)
