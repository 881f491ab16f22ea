# Accept files allow what they name and nothing worse.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

old=first.csv

# allow STATUS ENTRIES PROGRAM: compares the run with its edited self.
allow() {
    printf '%b\n' "$2" >accept.csv
    edit "$old" "$3 { set(\"run\", \"later\") }" >new.csv
    expect_exit "$1" memlens compare "$old" new.csv --accept accept.csv --strict
}

slower="is(\"$dram\") { scale(0.9) }"
allow 0 '# A comment, with "one quote\ncase,metric,allow,reason\n\nbandwidth/copy/*,bandwidth,10%,new ECC mode, agreed' "$slower"
expect_match out 'regression .*accepted: new ECC mode, agreed'
expect_no_match out Unused
allow 0 '\xEF\xBB\xBFCase;Metric;Allow;Reason\r\nbandwidth/*;*;10,5 %;from a spreadsheet\r' "$slower"
allow 1 'bandwidth/*,bandwidth,9%,too little' "$slower"
allow 1 'bandwidth/*,latency,50%,another metric' "$slower"
expect_match out '^  1 +bandwidth/\* +latency +another metric'
allow 1 'bandwidth/copy,*,50%,not the whole id' "$slower"
allow 0 'bandwidth/*,*,value=3500,at least this' "$slower"
allow 1 'bandwidth/*,*,value=4200,at least this' "$slower"
allow 1 'bandwidth/*;*;value=4200,5;at least this' "$slower"
allow 0 'bandwidth/*,*,value=1.250,2500' "$slower"
allow 0 'latency/*,*,value=500,at most this' 'is("^latency/chase") { scale(1.1) }'
allow 1 'latency/*,*,value=300,at most this' 'is("^latency/chase") { scale(1.1) }'

allow 0 'classify/*,plural device,warn,listed' "is(\"$check\") { set(\"status\", \"known\") }"
allow 1 'classify/*,plural device,warn,listed' "is(\"$check\") { set(\"status\", \"fail\") }"
allow 3 'classify/*,*,fail,listed' "is(\"$check\") { set(\"status\", \"error\") }"
allow 0 'classify/*,*,error,listed' "is(\"$check\") { set(\"status\", \"error\") }"
allow 1 '*,*,99%,a loss is no status' "is(\"$check\") { set(\"status\", \"fail\") }"
allow 0 'classify/*,*,missing,dropped' "is(\"$check\") { next }"
allow 0 'abi/layout/c,size_t size,value=4,narrower' "is(\"$answer\") { set(\"value\", 4) }"
allow 1 'abi/layout/c,size_t size,value=4,narrower' "is(\"$answer\") { set(\"value\", 2) }"

allow 0 'a,b,skip,stale' ''
expect_match out 'Unused entries in accept.csv'
expect_exit 0 memlens compare "$old" second.csv --accept accept.csv --format csv
expect_match err 'accept.csv:1: this entry was not used'

for entry in 'a,b,5%' 'a,b,5%,' 'a,b,5,why' 'a,b,-5%,why' 'a,b,pass,why' ',b,skip,why' 'a b 5% why' \
    'a,b,value=3,200,why' 'a,b,"value=3,200",why' 'a;b;value=3,200;why' 'a;b;value=3.200;why'; do
    allow 2 "# first\n$entry" ''
    expect_match err '^memlens: accept.csv:2: '
done

# A header gives the order of the columns.
failing="is(\"$check\") { set(\"status\", \"fail\") }"
allow 0 'Reason,Owner,Allow,Case,Metric\n"listed, for now",me,fail,classify/*,plural device' "$failing"
expect_match out 'listed, for now'
expect_no_match out 'now, me'
allow 0 'metric;case;allow;reason\nplural device;classify/*;fail;listed; for now' "$failing"
allow 1 'metric,case,allow,reason\nclassify/*,plural device,fail,the wrong way round' "$failing"
allow 2 'metric,case,reason\nplural device,classify/*,listed' ''
expect_match err "accept.csv:1: the header is missing the column 'allow'"
