# A GitLab job that holds a GPU runner against a baseline kept in the repository, with a test case for each card.
# It expects memlens on the runner's PATH, and these two files:
#   memlens/baseline.csv   from `memlens run --device all -o memlens/baseline.csv` on that runner, before the upgrade
#   memlens/accept.csv     the expected changes; it may be empty
gpu-gate:
  tags: [gpu]
  resource_group: memlens-gpu
  timeout: 30m
  script:
    # An earlier job's file must not stand in for a run that cannot start.
    - rm -f new.csv gate.xml
    - memlens run --device all --require-gpu --baseline memlens/baseline.csv --accept memlens/accept.csv -o new.csv
  after_script:
    - memlens compare memlens/baseline.csv new.csv --accept memlens/accept.csv --format junit >gate.xml || true
  artifacts:
    when: always
    paths: [new.csv]
    reports:
      junit: gate.xml
