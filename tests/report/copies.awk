# Makes up a series or a fleet from one run, so that it has that run's cases: copies with other ids and a little noise.
# Settings, by -v: folder, nights, cards (eight to a host) and seed. The cases that match `cases` lose the share `loss`
# of their speed from night `step` on, on night `bad`, and on every `slow`th card; and `drift` more on each night.
# With `driver`, the runs from night `step` on have that one.
# A row that the run wrote has no comma before its last four columns, so those that matter here split at commas.
BEGIN { FS = OFS = ","; CONVFMT = "%.6g"; split("31 28 31 30 31 30 31 31 30 31 30 31", days, " ") }
{ lines[NR] = $0 }

function date_of(night,    month) {
    for (month = 1; month < 12 && night > days[month]; month++) night -= days[month]
    return sprintf("2026-%02d-%02d", month, night)
}

# Cells that depend on the host scatter more, and so they do here.
function scale(kept,    factor, count, samples, i) {
    factor = 1 + (rand() - 0.5) * ($19 ~ /noise=(link|cpu|driver)/ && $19 !~ /from-gpu.*to-gpu/ ? 0.06 : 0.002)
    if ($9 ~ cases) factor *= $22 == "lower" ? 1 / kept : kept
    $23 *= factor
    if ($24 != "") { $24 *= factor; $25 *= factor }
    count = split($26, samples, " ")
    for (i = 1; i <= count; i++) samples[0] = samples[0] (i > 1 ? " " : "") samples[i] * factor
    $26 = samples[0]
}

function write_run(card, night,    kept, file, date, id, i) {
    kept = ((step && night >= step || night == bad || slow && card % slow == 0) ? 1 - loss : 1) * (1 - drift) ^ (night - 1)
    file = folder "/" card "-" night ".csv"
    id = date = date_of(night)
    gsub(/-/, "", id)
    print lines[1] >file
    for (i = 2; i <= NR; i++) {
        $0 = lines[i]
        $2 = id "T020000Z-" card seed; $3 = "node" int((card + 7) / 8); $6 = sprintf("GPU-%08d", card)
        if (driver && night >= step) $7 = driver
        if ($9 == "fact/started") $27 = date "T02:00:00Z"
        if ($23 != "" && ($20 == "bandwidth" || $20 == "latency")) scale(kept)
        print >file
    }
    close(file)
}

END {
    srand(seed + 1)
    for (card = 1; card <= (cards ? cards : 1); card++)
        for (night = 1; night <= (nights ? nights : 1); night++) write_run(card, night)
}
