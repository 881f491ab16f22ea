memlens_unit_test(statistics SOURCES statistics.c)
memlens_unit_test(level_changes SOURCES level_changes.c)
memlens_unit_test(signed_ranks SOURCES signed_ranks.c)
memlens_unit_test(scatter SOURCES scatter.c)
