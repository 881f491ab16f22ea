# Results give the same rows when gzip has packed them or a pipe brings them, and no archive is lost in silence.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

cp "$source_root/tests/harness/schema-1-h100.csv.gz" run.csv.gz
gzip -dk run.csv.gz
sed -E 's/^1,[^,]*,/1,20270101T000000Z-00000000,/' run.csv >old.csv
verdicts() {
    local status=0
    memlens compare old.csv "$@" --all --format csv 2>err || status=$?
    echo "exit $status"
}
verdicts run.csv >expected
expect_match expected 'bandwidth/copy/.*GB/s'
same() { verdicts "$@" | cmp -s - expected || fail "the verdicts on $1 differ"; }

same run.csv.gz
same - <run.csv
gzip -c run.csv | same -
{ head -n 50 run.csv | gzip && tail -n +51 run.csv | gzip; } | same -
iconv -f UTF-8 -t UTF-16 run.csv | gzip | same -
for name in a.csv.gz a.tsv.gz A.CSV.GZ; do
    mkdir "with-$name"
    cp run.csv.gz "with-$name/$name"
    gzip <<<log >"with-$name/job.log.gz"
    touch "with-$name"/{a.csv.sha256,job.log.xz}
    same "with-$name"
done
for command in fleet health 'report -o -'; do
    read -ra words <<<"$command"
    status=0
    memlens "${words[@]}" run.csv >named 2>err || status=$?
    expect_exit "$status" memlens "${words[@]}" - <run.csv.gz
    expect_match out 'H100'
done
expect_exit 2 memlens compare - - <run.csv
expect_match err 'standard input can be read only once'

# Even with every row there, an archive without its checksum is not whole.
size=$(stat --format=%s run.csv.gz)
for length in 5 $((size / 2)) $((size - 8)) $((size - 1)); do
    head -c "$length" run.csv.gz >cut.csv.gz
    expect_exit 2 memlens compare old.csv cut.csv.gz
    expect_equal "$(cat err)" 'memlens: cut.csv.gz: the gzip archive is cut off'
done
for offset in 2 $((size / 3)) $((size / 2)) $((size - 6)); do
    cp run.csv.gz bad.csv.gz
    printf XX | dd of=bad.csv.gz bs=1 seek="$offset" conv=notrunc status=none
    expect_exit 2 memlens compare old.csv bad.csv.gz
    expect_match err '^memlens: bad.csv.gz: the gzip archive is corrupt: [a-z ]+$'
done
head -c 2000000 /dev/zero | tr '\0' x | gzip >long.csv.gz
expect_exit 2 memlens compare old.csv long.csv.gz
expect_match err '^memlens: long.csv.gz:1: the line is over the limit of 1 MiB'

for name in b.csv.xz b.tsv.zst b.csv.bz2 b.zip b.tar.gz; do
    touch "with-a.csv.gz/$name"
    expect_exit 3 memlens compare old.csv with-a.csv.gz
    expect_match out "$name: of archives, only one table packed by gzip is read"
    rm "with-a.csv.gz/$name"
done
