memlens_unit_test(document SOURCES document.c LIBRARIES memlens_document)
foreach(topic cards figures files findings hostile runs series show slides transfers)
    memlens_script_test(report.${topic} ${topic}.sh)
endforeach()
