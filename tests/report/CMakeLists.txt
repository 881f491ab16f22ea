foreach(topic figures files findings hostile runs)
    memlens_script_test(report.${topic} ${topic}.sh)
endforeach()
