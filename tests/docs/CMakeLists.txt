memlens_script_test(docs.examples examples.sh)
