# Writes a made-up run with something for every figure and finding, from a model whose answers are easy to state:
# L2 is 40 MiB, a persisting hot set gains when it fits the set-aside, and a set-aside over 10 MiB costs.
# Settings, by -v: run, driver, scale (of device bandwidth), sides (adds near and far cells), and host, gpus and gpu for one GPU of several.
# A GPU writes to another at 300 GB/s and reads at 250, plus the other's number, but GPU 1 writes to GPU 2 at 30.
function emit(id, class, axes, metric, unit, better, figures, text, status, detail) {
    print "1," run "," host ",x86_64,NVIDIA Model,GPU-" gpu + 1 "," driver ",cuda-13.0.88," id ",1," class "," axes "," metric "," \
        unit "," better "," figures "," text ",," status "," detail
    rows++
}
function fact(name, value, unit, text) {
    emit("fact/" name, "fact", ",,,,,,,", "value", unit, "", value ",,,", text, "pass", "")
}
function result(id, class, metric, text, status, detail) {
    emit(id, class, ",,,,,,,", metric, "", "", ",,,", text, status, detail)
}
function measure(id, axes, metric, value, text,    low, high, unit) {
    low = value * 0.998; high = metric == "resident" && value == 1 ? 1 : value * 1.002
    unit = metric == "bandwidth" ? "GB/s" : metric == "latency" ? "ns" : metric == "speedup" ? "x" : "share"
    emit(id, "measurement", axes, metric, unit, metric == "latency" ? "lower" : "higher",
         value "," low "," high "," low " " value " " value " " value " " value " " high, text, "pass", "")
}
function speed(agent, kernel, memory, hint, mib, value,    route, more) {
    route = hint == "none" || agent == "cpu" ? "" : "associate"
    more = agent == "cpu" ? "threads=1" : "l1=use"
    measure("bandwidth/" kernel "/agent=" agent "/memory=" memory "/hint=" hint "/size=" mib "MiB/" more,
            agent "," kernel "," memory "," hint "," route "," mib * MiB ",,cache=warm " more, "bandwidth", value)
}
function reuse(workload, hint, route, mib, aside, on, share, speedup, resident, memory,    id, axes, map, part) {
    id = "persistence/" workload "/hint=" hint "/route=" route "/size=" mib "MiB/set-aside=" aside "/on=" on
    if (memory == "") memory = "device"; else id = id "/memory=" memory
    axes = "gpu,," memory "," hint "," route "," mib * MiB "," set_aside[aside] * MiB ",on=" on
    if (share != "") { id = id "/share=" share; axes = axes " share=" share }
    for (part = 0; part < 64; part++) map = map (part < 64 * resident ? 9 : 0)
    measure(id, axes, "speedup", speedup)
    measure(id, axes, "resident", resident, "map:" map)
}
function by_side(id, axes, side, metric, value) {
    measure(id "/side=" side, axes (axes ~ /,$/ ? "" : " ") "side=" side, metric, value)
}
function compressed(data, value) {
    measure("bandwidth/copy/memory=compressible/size=512MiB/data=" data,
            "gpu,copy,compressible,none,," 512 * MiB ",,cache=warm l1=use data=" data, "bandwidth", value)
}
# `reads` and `writes` say how many GPUs on the far end lies.
function transfer(method, way, from, to, bytes, value, reads, writes,    id, params) {
    id = "transfer/" method (way == "one" ? "" : "/" way) "/from=" from "/to=" to
    id = id (reads ? "/from-device=" reads : "") (writes ? "/to-device=" writes : "") "/size=" size_name(bytes)
    params = "method=" method " way=" way " from=" from " to=" to " from-device=" reads + 0 " to-device=" writes + 0
    params = params " flows=" (way == "all" ? gpus : way == "both" ? 2 : 1)
    if (from !~ /^p(inned|ageable)/) params = params " from-gpu=" (gpu + reads) % gpus
    if (to !~ /^p(inned|ageable)/) params = params " to-gpu=" (gpu + writes) % gpus
    params = params " noise=" (bytes < 4 * MiB || from to ~ /pageable/ ? "driver" : "link")
    measure(id, ",,,,," bytes ",," params, bytes < 65536 ? "latency" : "bandwidth", value)
}
function round_trip(method, way, host_kind, device_kind, bytes, there, back) {
    transfer(method, way, host_kind, device_kind, bytes, there); transfer(method, way, device_kind, host_kind, bytes, back)
}
function size_name(bytes) { return bytes < MiB ? bytes "B" : bytes / MiB "MiB" }
function migration(move, advice, value) {
    measure("migration/" move "/memory=managed/advice=" advice "/size=16MiB",
            ",,managed,,," 16 * MiB ",,move=" move " advice=" advice " noise=driver", "bandwidth", value)
}
function call(name, memory, mib, value) {
    measure("allocation/" name (mib ? "/memory=" memory "/size=" mib "MiB" : ""),
            ",," memory ",,," (mib ? mib * MiB : "") ",,call=" name " noise=driver", "latency", value)
}
function leak(memory, gauge, status) {
    emit("allocation/leak/memory=" memory, "expectation", ",," memory ",,,,,", gauge, "", "", ",,,", "", status, "")
}
BEGIN {
    CONVFMT = "%.12g"; MiB = 1048576
    if (run == "") run = "run1"
    if (driver == "") driver = "500.1.1"
    if (scale == "") scale = 1
    if (host == "") host = "node"
    if (gpus == "") gpus = 1
    set_aside["default"] = 5; set_aside["0.5max"] = 10; set_aside["0.75max"] = 15; set_aside["max"] = 20
    print "schema,run,host,arch,gpu,gpu_uuid,driver,toolkit,case,revision,class,agent,kernel,memory,hint,route,bytes," \
        "set_aside,params,metric,unit,better,value,low,high,samples,text,flags,status,detail"
    fact("l2_bytes", 40 * MiB, "bytes"); fact("peak_bandwidth", 2000, "GB/s"); fact("cpu", "", "", "Made-up CPU")
    fact("set_aside_default", 5 * MiB, "bytes"); fact("set_aside_max", 20 * MiB, "bytes")
    fact("pci_link", "", "", "gen5 x16"); fact("gpu_count", gpus)

    for (mib = 4; mib <= 1024; mib *= 4) {
        speed("gpu", "copy", "device", "none", mib, mib < 40 ? 5000 : 1800 * scale)
        speed("cpu", "copy", "pageable", "none", mib, 12)
        measure("latency/chase/size=" mib "MiB", "gpu,,device,,," mib * MiB ",,cache=warm l1=use", "latency",
                mib < 40 ? 150 : 333)
    }
    for (far = 0; sides && far <= 1; far++) {
        side = far ? "far" : "near"
        for (mib = 4; mib <= 1024; mib *= 4)
            by_side("bandwidth/copy/agent=gpu/memory=device/hint=none/size=" mib "MiB/l1=use",
                    "gpu,copy,device,none,," mib * MiB ",,cache=warm l1=use", side, "bandwidth", far ? 1100 : 1900)
        for (aside in set_aside)
            by_side("persistence/cost/copy/size=512MiB/set-aside=" aside,
                    "gpu,copy,device,none,," 512 * MiB "," set_aside[aside] * MiB ",", side, "bandwidth", far ? 700 : 1750)
        by_side("latency/chase/size=1024MiB", "gpu,,device,,," 1024 * MiB ",,cache=warm l1=use", side, "latency", far ? 390 : 280)
    }
    speed("gpu", "copy", "device", "streaming", 1024, 1440 * scale)
    speed("gpu", "copy", "pinned", "none", 64, 50); speed("gpu", "copy", "pinned", "streaming", 64, 52)
    speed("cpu", "copy", "pinned", "none", 64, 13)
    compressed("random", 1700); compressed("uniform", 4100)
    measure("latency/classify/runtime/threads=1", "cpu,,device,,,,,threads=1", "latency", 99)

    for (mib = 4; mib <= 32; mib *= 2) {
        for (w = 1; w <= 2; w++) {
            workload = w == 1 ? "mixed" : "alternate"
            reuse(workload, "none", "", mib, "default", "", "", 1, 0)
            reuse(workload, "streaming", "associate", mib, "default", "traffic", "", 1.01, 0.5)
            for (aside in set_aside) {
                fits = mib <= set_aside[aside]
                gain = aside == "max" ? 0.5 + mib / 200 : fits && aside != "0.75max" ? 1 + mib / 25 : 1.01
                reuse(workload, "persisting", "associate", mib, aside, "hot", "", w == 1 ? gain : 2 * gain,
                      fits ? 1 : set_aside[aside] / mib)
            }
        }
    }
    reuse("mixed", "persisting", "associate", 32, "0.5max", "hot", "", 0.8, 0.05, "pinned")
    reuse("mixed", "persisting", "ptx", 32, "0.5max", "hot", "", 1.12, 0.3)
    for (share = 0.25; share <= 1; share += 0.25) {
        reuse("mixed", "persisting", "stream", 16, "0.5max", "hot", share, 1.1 - share / 10, 0.5)
        reuse("alternate", "persisting", "stream", 16, "max", "hot", share, 1, share)
    }
    for (aside in set_aside) {
        kept = aside == "max" ? 0.4 : aside == "0.75max" ? 0.9 : aside == "0.5max" ? 0.99 : 1
        axes = "gpu,copy,device,none,," 512 * MiB "," set_aside[aside] * MiB ","
        measure("persistence/cost/copy/size=512MiB/set-aside=" aside, axes, "speedup", kept)
        measure("persistence/cost/copy/size=512MiB/set-aside=" aside, axes, "bandwidth", 1800 * kept)
    }

    round_trip("memcpy", "one", "pinned", "device", 8, 6000, 7500)
    for (mib = 1; mib <= 64; mib *= 8) round_trip("memcpy", "one", "pinned", "device", mib * MiB, 34 + mib / 8, 40 + mib / 8)
    round_trip("memcpy", "both", "pinned", "device", 64 * MiB, 23, 31)
    round_trip("memcpy", "all", "pinned", "device", 64 * MiB, 21, 22)
    round_trip("2d", "one", "pinned", "device", 64 * MiB, 32, 24)
    round_trip("memcpy", "one", "pinned", "pool", 64 * MiB, 41, 47)
    round_trip("memcpy", "one", "pageable", "device", 16 * MiB, 6, 9)
    transfer("memcpy", "one", "device", "device", 256 * MiB, 900)
    for (step = 1; step < gpus; step++) {
        other = (gpu + step) % gpus
        transfer("memcpy", "one", "device", "device", 256 * MiB, gpu == 1 && other == 2 ? 30 : 300 + other, 0, step)
        transfer("memcpy", "one", "device", "device", 256 * MiB, 250 + other, step, 0)
        transfer("memcpy", "both", "device", "device", 256 * MiB, 200, 0, step)
    }
    migration("gpu-faults", "none", 8); migration("prefetch-to-gpu", "none", 38)
    migration("gpu-faults", "read-mostly", 2); migration("prefetch-to-gpu", "read-mostly", 37)
    call("allocate", "device", 2, 45000); call("allocate", "pinned", 2, 1200000); call("allocate", "pinned", 8, 5000000)
    call("free", "device", 2, 39000); call("reuse", "pool", 2, 2500); call("stream", "", 0, 1900)
    leak("device", "device memory", "pass"); leak("device", "host memory", "pass"); leak("pinned", "host memory", "pass")

    result("allocation/backing/anonymous", "observation", "cudaHostRegister", "success", "pass", "")
    result("allocation/backing/file", "observation", "cudaHostRegister", "invalid-value", "pass", "")
    if (sides) result("sides/map/device", "expectation", "chunks", "mask=5000 multiprocessors=0011 pages=10", "pass", "")
    result("abi/sizes", "check", "stream", "8", "pass", "")
    result("hint/fraction", "expectation", "encoded", "", "known", "A fraction is lost (a known defect of CCCL 1.0): got 0")
    result("window/limit", "check", "refused", "", "skip", "no windows here")
    result("classify/pointer/memory=device", "check", "runtime", "device", "pass", "")
    result("classify/pointer/memory=device", "check", "singular", "device", "pass", "")
    result("classify/pointer/memory=device", "check", "plural", "device", "pass", "")
    result("classify/pointer/memory=device", "check", "plural range", "allocation", "pass", "")
    result("classify/pointer/memory=device", "check", "memlens", "device", "pass", "")
    fact("complete", rows + 1, "rows")
}
